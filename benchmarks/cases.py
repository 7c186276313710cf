"""The learners with their scikit-learn twins, the scheme families, and the shapes."""

from typing import NamedTuple

from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline as make_sampling_pipeline
from sklearn.compose import make_column_transformer
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.ensemble import (
    GradientBoostingClassifier,
    GradientBoostingRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
    StackingRegressor,
)
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import ElasticNet, Lasso, LinearRegression, LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor


class Case(NamedTuple):
    name: str
    classifies: bool
    written: object
    twins: tuple  # every one is fitted to each split


def _case(name, classifies, settings, *twins):
    return Case(name, classifies, {"kind": name.partition(",")[0], **settings}, twins)


_PENALTIES = [0.1, 1, 10, 100]
LEARNERS = [
    _case("baseline", False, {}, DummyRegressor()),
    _case("baseline, classes", True, {}, DummyClassifier()),
    _case("ols", False, {}, LinearRegression()),
    _case("ridge", False, {}, Ridge()),
    _case("lasso", False, {"alpha": 0.1}, Lasso(0.1)),
    _case("elastic_net", False, {"alpha": 0.1}, ElasticNet(0.1)),
    _case("polynomial", False, {}, make_pipeline(PolynomialFeatures(2), LinearRegression())),
    _case("lda", True, {}, LinearDiscriminantAnalysis()),
    _case("logistic", True, {}, LogisticRegression()),
    _case("logistic, unpenalised", True, {"alpha": 0}, LogisticRegression(C=float("inf"))),
    _case("logistic, L1", True, {"l1_ratio": 1}, LogisticRegression(l1_ratio=1, solver="saga")),
    _case("knn", False, {}, KNeighborsRegressor()),
    _case("knn, classes", True, {}, KNeighborsClassifier()),
    _case("tree", False, {}, DecisionTreeRegressor(min_samples_leaf=5)),
    _case("tree, classes", True, {}, DecisionTreeClassifier(min_samples_leaf=5)),
    _case("forest", False, {"trees": 10}, RandomForestRegressor(10, min_samples_leaf=5)),
    _case("forest, classes", True, {"trees": 10}, RandomForestClassifier(10, min_samples_leaf=5)),
    _case("boosting", False, {}, GradientBoostingRegressor(min_samples_leaf=5)),
    _case("boosting, classes", True, {}, GradientBoostingClassifier(min_samples_leaf=5)),
    _case("standardised", False, {"learner": "ridge"}, make_pipeline(StandardScaler(), Ridge())),
    _case(
        "restricted",
        False,
        {"learner": "ols", "columns": [1, 2]},
        make_pipeline(make_column_transformer(("passthrough", [0, 1])), LinearRegression()),
    ),
    _case(
        "screened",
        True,
        {"learner": "lda", "keep": 3},
        make_pipeline(SelectKBest(k=3), LinearDiscriminantAnalysis()),
    ),
    _case(
        "tuned",
        False,
        {"candidates": {"kind": "ridge", "alpha": _PENALTIES}},
        GridSearchCV(Ridge(), {"alpha": _PENALTIES}, scoring="neg_mean_squared_error"),
    ),
    _case(
        "stacked",
        False,
        {"learners": ["ridge", "knn"], "final": "ols"},
        StackingRegressor([("a", Ridge()), ("b", KNeighborsRegressor())], LinearRegression()),
    ),
    _case(
        "oversampled",
        True,
        {"learner": "logistic", "method": "smote"},
        make_sampling_pipeline(SMOTE(k_neighbors=1), LogisticRegression()),
    ),
    _case("difference", False, {"first": "ridge", "second": "ols"}, Ridge(), LinearRegression()),
]

FAMILIES = {
    "resubstitution": "resubstitution",
    "holdout": "holdout",
    "kfold": "kfold",
    "loo": "loo",
    "bootstrap": {"kind": "bootstrap", "variant": "632", "resamples": 20},
    "groups": {"kind": "group_kfold", "folds": 5},
    "time": "forward_chain",
    "intervals": {"kind": "nested_cv", "repeats": 2},
}
METRICS = {
    False: ["mse", "rmse", "mae", "r2", "calibration_slope"],
    True: ["error_rate", "brier", "log_loss", "auc", "accuracy", "balanced_accuracy", "f1"],
}
METRICS[True] += ["precision", "recall", "mcc", "average_precision", "calibration_slope"]


class Size(NamedTuple):
    n: int
    features: int
    classes: int = 2  # for a classifier

    def __str__(self):
        return f"{self.n:,} × {self.features}" + f", {self.classes} classes" * (self.classes > 2)

    def population(self, classifies, grouped=False):
        if grouped:
            outcome = "classification" if classifies else "regression"
            return {"kind": "grouped", "features": self.features, "outcome": outcome}
        if not classifies:
            return {"kind": "linear", "features": self.features}
        if self.classes == 2:
            return {"kind": "logistic", "features": self.features, "signal": 2}
        return {"kind": "gaussian_classes", "features": self.features, "classes": self.classes}


SIZES = [Size(30, 4), Size(300, 15), Size(1000, 40), Size(60, 300), Size(500, 12, 10)]
SIZES += [Size(100_000, 8)]
