"""Stage 3: holds out some customers, trains a model and scores it."""

from pathlib import Path

import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import recall_score
from sklearn.model_selection import train_test_split

DATA = Path(__file__).parent / "data"

train, test = train_test_split(pd.read_csv(DATA / "balanced.csv"), random_state=0)

model = RandomForestClassifier(30, random_state=0)
model.fit(train.drop(columns="churned"), train["churned"])
predicted = model.predict(test.drop(columns="churned"))
print(f"recall: {recall_score(test['churned'], predicted):.2f}")
