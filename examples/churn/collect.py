"""Stage 1: saves a synthetic table of customers, of whom few leave."""

from pathlib import Path

import pandas as pd
from sklearn.datasets import make_classification

DATA = Path(__file__).parent / "data"

usage, churned = make_classification(2000, 8, weights=[0.9], flip_y=0.1, random_state=0)
customers = pd.DataFrame(usage).add_prefix("usage_").assign(churned=churned)

DATA.mkdir(exist_ok=True)
customers.to_csv(DATA / "customers.csv", index=False)
