"""Which segment will each customer be in 60 days from now?"""

from sklearn.ensemble import RandomForestClassifier

from features import user_features
from leaklint.runtime import assert_point_in_time, pick_snapshots, shuffle_test
from orders import next_order_score
from segments import fit_segments, later_segments
from shop import make_events

# Two snapshots, one horizon apart: the training labels are complete when the test begins.
events = make_events()
snapshots = pick_snapshots(events, horizon=60)

# Features use only earlier events, which the assertion checks by changing the later ones.
assert_point_in_time(user_features, events, snapshots.train)
train = user_features(events, snapshots.train)
test = user_features(events, snapshots.test)

# The training snapshot alone defines the scale and the segments.
scaler, kmeans = fit_segments(train)
X_train, X_test = scaler.transform(train), scaler.transform(test)
y_train = later_segments(events, snapshots.train, snapshots.horizon, scaler, kmeans)
y_test = later_segments(events, snapshots.test, snapshots.horizon, scaler, kmeans)

# The model has to beat the guess that nobody changes segment.
model = RandomForestClassifier(30, min_samples_leaf=5, random_state=0).fit(X_train, y_train)
print(f"segment accuracy: {model.score(X_test, y_test):.2f}")
print(f"share who stay in their segment: {(kmeans.predict(X_test) == y_test).mean():.2f}")

# With permuted labels there is nothing to learn, so the score must fall to chance.
print("shuffle test", shuffle_test(model, X_train, y_train, cv=3, n_permutations=3))

print(f"next order R2: {next_order_score(events):.2f}")
