"""Stage 3: trains a model and scores it."""

from pathlib import Path

import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import recall_score

DATA = Path(__file__).parent / "data"

train = pd.read_csv(DATA / "balanced_train.csv")
test = pd.read_csv(DATA / "held_out.csv")

model = RandomForestClassifier(30, random_state=0)
model.fit(train.drop(columns="churned"), train["churned"])
predicted = model.predict(test.drop(columns="churned"))
print(f"recall: {recall_score(test['churned'], predicted):.2f}")
