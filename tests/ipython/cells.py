"""Cells that really run, on a small generated table."""

LOAD = "%load_ext leaklint"
DATA = """\
import numpy as np
from sklearn.datasets import make_classification
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score, train_test_split
from sklearn.preprocessing import StandardScaler
X, y = make_classification(n_samples=40, n_features=4, random_state=0)"""
SCALE = "features = StandardScaler().fit_transform(X)"
NO_SCALE = "features = X"
SPLIT = "X_train, X_test, y_train, y_test = train_test_split(features, y, random_state=0)"
FIT = "model = LogisticRegression().fit(X_train, y_train)"
SCORE = "accuracy = model.score(X_test, y_test)"
STUDY = f"{SPLIT}\n{FIT}\n{SCORE}"
