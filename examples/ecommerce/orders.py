"""A side question: how well do a user's last two orders predict the price of the next?"""

from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_score

from leaklint.runtime import WalkForwardSplit


def next_order_score(events):
    orders = events.sort_values("timestamp")
    orders["last"] = orders.groupby("user_id")["price"].shift(1)
    orders["before_last"] = orders.groupby("user_id")["price"].shift(2)
    orders = orders.dropna()

    folds = WalkForwardSplit(5, times=orders["timestamp"])
    X, y = orders[["last", "before_last"]], orders["price"]
    return cross_val_score(Ridge(), X, y, cv=folds).mean()
