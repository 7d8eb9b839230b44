"""Pieces of the programs that the tests fix."""

ONE_FILE = """
    df = pd.read_csv("data.csv")
    y = df["y"]
"""
FEATURES = ONE_FILE + '    X = df[["a", "b", "c"]]'
TWO_FILES = """
    train = pd.read_csv("train.csv")
    test = pd.read_csv("test.csv")
    y_train = train["y"]
"""
STACKED = TWO_FILES + "    both = pd.concat([train, test], ignore_index=True)"
SPLIT = "X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)"
SIDES = 'X_train, X_test = train[["a", "gap"]], test[["a", "gap"]]'
UNSTACK = "X_train, X_test = X[: len(train)], X[len(train) :]"
MODEL = """
    model = Ridge().fit(X_train, y_train)
    predicted = model.predict(X_test)
"""
FOLDS = "predicted = cross_val_predict(Ridge(), X, y, cv=KFold(4))"
