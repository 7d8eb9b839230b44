"""Stage 2: holds out some customers, then evens the classes among the others."""

from pathlib import Path

import pandas as pd
from sklearn.model_selection import train_test_split

DATA = Path(__file__).parent / "data"

customers, test = train_test_split(pd.read_csv(DATA / "customers.csv"), random_state=0)
stayed = customers[customers["churned"] == 0]
left = customers[customers["churned"] == 1]
repeated = left.sample(len(stayed), replace=True, random_state=0)

pd.concat([stayed, repeated]).to_csv(DATA / "balanced_train.csv", index=False)
test.to_csv(DATA / "held_out.csv", index=False)
