"""Customer segments, defined once at the training snapshot."""

from sklearn.cluster import KMeans
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from features import user_features
from leaklint.runtime import make_future_user_clusters


def fit_segments(train):
    scaler = make_pipeline(SimpleImputer(), StandardScaler()).fit(train)
    kmeans = KMeans(4, n_init=10, random_state=0).fit(scaler.transform(train))
    return scaler, kmeans


def later_segments(events, as_of, horizon, scaler, kmeans):
    """Each user's segment one horizon after `as_of`. A label may look ahead; a feature may not."""
    return make_future_user_clusters(
        events, as_of, horizon, scaler=scaler, clusterer=kmeans, feature_fn=user_features
    )
