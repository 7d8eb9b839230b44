"""Which segment will each customer be in 60 days from now?

This version runs without complaint, and leaks in five ways. Lint its folder to see them.
"""

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import StandardScaler

from features import compute_rfm
from orders import next_order_score
from shop import make_events

events = make_events()
horizon = pd.Timedelta(days=60)
t_end = events["timestamp"].max()
t_test = t_end - horizon
t_train = t_test - horizon

# The users known at the test snapshot, as they stand at three times.
train = compute_rfm(events, as_of=t_train)
test = compute_rfm(events[events["timestamp"] < t_test], as_of=t_test)
final = compute_rfm(events[events["timestamp"] < t_end], as_of=t_end)
train, final = train.loc[test.index], final.loc[test.index]

imputer = SimpleImputer()
filled_train = imputer.fit_transform(train)
filled_test = imputer.fit_transform(test)

scaler = StandardScaler().fit(np.vstack([filled_train, filled_test]))
X_train, X_test = scaler.transform(filled_train), scaler.transform(filled_test)

# A label is the user's segment one horizon later.
kmeans = KMeans(4, n_init=10, random_state=0).fit(X_train)
y_train = kmeans.predict(X_test)
X_final = scaler.transform(imputer.transform(final))
y_test = KMeans(4, n_init=10, random_state=0).fit_predict(X_final)

model = RandomForestClassifier(30, min_samples_leaf=5, random_state=0).fit(X_train, y_train)
print(f"segment accuracy: {model.score(X_test, y_test):.2f}")
print(f"next order R2: {next_order_score(events):.2f}")
