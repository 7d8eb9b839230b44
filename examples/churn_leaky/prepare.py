"""Stage 2: repeats the customers who left, until the classes are even."""

from pathlib import Path

import pandas as pd

DATA = Path(__file__).parent / "data"

customers = pd.read_csv(DATA / "customers.csv")
stayed = customers[customers["churned"] == 0]
left = customers[customers["churned"] == 1]
repeated = left.sample(len(stayed), replace=True, random_state=0)

pd.concat([stayed, repeated]).to_csv(DATA / "balanced.csv", index=False)
