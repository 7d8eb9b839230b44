"""The count of models, LK003 and --show-lineage."""

import pytest

SPLIT = "a, b, u, v = train_test_split(pd.read_csv('a.csv'), y)\n"
JUDGE = "print(SVC().fit(a, u).score(b, v))\n"
HELPER = "from sklearn.svm import SVC\n\n\ndef judge(a, b, u, v):\n    " + JUDGE
CALLER = f"from helper import judge\n{SPLIT}judge(a, b, u, v)\n"
CARVED = "from house import carve\na, b = carve(pd.read_csv('a.csv'))\n" + JUDGE


def summary(project, *arguments):
    return project.run(*arguments).stdout.splitlines()[-1]


def unfollowed(project):
    return [each for each in project.findings("--extend-select=LK003") if each["code"] == "LK003"]


def test_the_summary_tells_a_clean_study_from_an_unseen_one(project):
    project.write({"clean.py": SPLIT + JUDGE, "lost.py": CARVED, "plain.py": "x = 1\n"})
    assert summary(project, "clean.py").endswith("Followed 1 of 1 model from data to score.")
    assert summary(project, "plain.py") == "Checked 1 file: no findings. No model was seen."
    assert "Followed 1 of 2 models from data to score; --extend-select LK003" in summary(project)
    assert "Followed 1 of 2 models" in project.run("--output-format=html").stdout


def test_a_model_counts_once_across_entries_and_from_the_cache(project, analysed):
    project.write({"helper.py": HELPER, "one.py": CALLER, "two.py": CALLER})
    assert project.report()["models"] == {"seen": 1, "followed": 1}
    analysed.clear()
    assert project.report()["models"] == {"seen": 1, "followed": 1}
    assert analysed == []
    project.write({"helper.py": "# Moves the lines down.\n" + HELPER, "two.py": CALLER + "\n"})
    assert project.report()["models"] == {"seen": 1, "followed": 1}


def test_a_model_that_any_caller_shows_is_followed(project):
    project.write({"helper.py": HELPER})
    assert [each["path"] for each in unfollowed(project)] == ["helper.py"]
    project.write({"one.py": CALLER, "two.py": CALLER.replace(SPLIT, "")})
    assert unfollowed(project) == []


def test_an_unknown_object_that_transforms_is_no_model(project):
    project.write({"a.py": SPLIT + "step.fit(a, u)\na = step.transform(a)\n" + JUDGE})
    assert project.report()["models"] == {"seen": 1, "followed": 1}


def test_a_loop_that_scores_before_it_trains_is_followed(project):
    loop = """import torch
net = torch.nn.Linear(3, 1)
for epoch in range(50):
    print(torch.nn.functional.mse_loss(net(b), v))
    torch.nn.functional.mse_loss(net(a), u).backward()
"""
    project.write({"a.py": SPLIT + loop})
    assert project.report()["models"] == {"seen": 1, "followed": 1}


def test_identical_lines_are_separate_models(project):
    project.write({"a.py": SPLIT + JUDGE + JUDGE})
    assert project.report()["models"] == {"seen": 2, "followed": 2}


@pytest.mark.parametrize(
    ("text", "cause", "advice", "lines"),
    [
        (CARVED, "`carve`", "`splitters`", [1, 2]),
        ("import house\na, b, u, v = house.load()\n" + JUDGE, "`house.load`", "`src`", [1, 2]),
        ("import joblib\na, b, u, v = joblib.load('d.pkl')\n" + JUDGE, "file", "writes", [2]),
        (HELPER, "`a`", "calling script", [4]),
        (JUDGE, "`a`, which is not defined", "define", [1]),
        (f"import kit\n{SPLIT}kit.judge(SVC().fit(a, u), b)\n", "`kit.judge`", "`kit`", [1, 3]),
        (SPLIT + "SVC().fit(a, u)\n", "no prediction or score", "`src`", []),
    ],
)
def test_lk003_says_where_the_rows_were_lost(project, text, cause, advice, lines):
    project.write({"a.py": text})
    assert project.places() == []
    (finding,) = unfollowed(project)
    assert cause in finding["message"]
    assert advice in finding["help"]
    assert [step["line"] for step in finding["trace"]] == lines
    assert project.report()["models"] == {"seen": 1, "followed": 0}


@pytest.mark.parametrize(
    "remedy",
    [
        {"leaklint.toml": "splitters = ['carve']"},
        {
            "leaklint.toml": "src = ['vendor/own']",
            "vendor/own/house.py": "def carve(rows):\n    return rows[:90], rows[90:]\n",
        },
    ],
)
def test_the_setting_that_lk003_names_helps(project, remedy):
    project.write({"a.py": CARVED, **remedy})
    assert project.report()["models"] == {"seen": 1, "followed": 1}


def test_lineage_gives_each_study_in_the_order_of_its_flow(project):
    project.write(
        {
            "a.py": "def judge(rows):\n"
            "    return cross_val_score(Ridge(), rows, t, cv=TimeSeriesSplit())\n"
            "prices = pd.read_csv('prices.csv')\n" + SPLIT + "judge(prices)\n" + JUDGE
        }
    )
    lines = project.run("--show-lineage").stdout.splitlines()
    assert [" ".join(line.split()[1:]) for line in lines if line.startswith("a.py")] == [
        "study 1 of 2",
        "source rows are read as `prices`",
        "split folds are cut from `prices` as earlier and later rows",
        "train Ridge is trained on the training fold of `prices`",
        "score Ridge is scored on the held-out fold of `prices` (held out)",
        "study 2 of 2",
        "source rows are read",
        "split sides are cut from the rows from `pd.read_csv` at random",
        "train SVC is trained on `a`",
        "score SVC is scored on `b` (held out)",
    ]


NETWORKS = f"""import torch
from torch import nn
{SPLIT}net, other, loss = nn.Linear(3, 1), nn.Linear(3, 1), nn.MSELoss()
"""
STEP, SCORE = "loss(net(a), u).backward()\n", "print(loss(net(b), v))\n"
FITTED = "import lightgbm, xgboost, keras\n" + SPLIT
ONE_OF_ONE = {"seen": 1, "followed": 1}


@pytest.mark.parametrize(
    "text",
    [
        NETWORKS + STEP + "net = torch.jit.script(net.half())\n" + SCORE,
        NETWORKS + STEP + "import apex\nnet, _ = apex.amp.initialize(net, optimiser)\n" + SCORE,
        NETWORKS + "_, x = next(enumerate(a.values))\nloss(net(x), u).backward()\n" + SCORE,
        FITTED + "xgboost.XGBRanker().fit(a, u).get_booster().predict(b)\n",
        FITTED + "lightgbm.LGBMRanker().fit(a, u).booster_.predict(b)\n",
        FITTED + "SVC().fit(a, u).predict_intervals(b)\n",
        FITTED + "def stream(rows):\n    def each():\n        for row in rows.values:\n"
        "            yield row\n    return tf.data.Dataset.from_generator(each)\n"
        "keras.Sequential().fit(stream(a), validation_data=stream(b))\n",
        "import xarray\na, b = xarray.open_dataset('a.nc'), xarray.open_dataset('b.nc')\n" + JUDGE,
        "a = [x for x in open(args.train_file)]\nb = [x for x in open(args.test_file)]\n" + JUDGE,
        "d = {s: pd.read_csv(f'{s}.csv') for s in ('train', 'test')}\n"
        "SVC().fit(d['train'], u).score(d['test'], v)\n",
        "sites = [pd.read_csv('north/train.csv'), pd.read_csv('south/train.csv')]\n"
        "SVC().fit(sites[at], u).score(pd.read_csv('test.csv'), v)\n",
    ],
)
def test_models_and_rows_are_followed_through_libraries(project, text):
    project.write({"a.py": text})
    assert project.report()["models"] == ONE_OF_ONE


@pytest.mark.parametrize(
    "text",
    [
        NETWORKS + STEP + "net = nn.Sequential(net, nn.Softmax())\n" + SCORE,
        NETWORKS + STEP + "net = nn.ModuleList([other, net]).cuda()[1]\n" + SCORE,
        NETWORKS + STEP + "other.load_state_dict(net.state_dict())\nother(b)\n",
        NETWORKS + "SGD(net.parameters())\nnet.eval()\nnet(a).mean().backward()\n" + SCORE,
        NETWORKS + "SGD(net.parameters())\nloss(other(net(a)), u).backward()\nnet(b), other(b)\n",
        FITTED + "m = lightgbm.LGBMRanker().fit(a, u)\nm.booster_.save_model('m.txt')\n"
        "lightgbm.Booster(model_file='m.txt').predict(b)\n",
    ],
)
def test_a_model_is_followed_through_wrappers_and_weights(project, text):
    project.write({"a.py": text})
    assert project.report()["models"] == ONE_OF_ONE


def test_weights_that_were_saved_before_the_training_do_not_carry_it(project):
    text = f"w = copy.deepcopy(net.state_dict())\n{STEP}other.load_state_dict(w)\nother(b)\n"
    project.write({"a.py": "import copy\n" + NETWORKS + text})
    assert project.report()["models"] == {"seen": 1, "followed": 0}


OWN_LOSS = """class SoftLoss(nn.Module):
    def __init__(self):
        self.soften = nn.Softmax()
soft = SoftLoss()
SGD([*net.parameters(), *other.parameters()])
soft(net(a)).backward()
soft(other(a)).backward()
"""


@pytest.mark.parametrize(
    ("text", "seen", "followed"),
    [
        (NETWORKS + STEP + STEP + SCORE, 1, 1),
        (NETWORKS + STEP + STEP, 1, 0),
        (NETWORKS + "loss(other(a) + net(a), u).backward()\n" + SCORE, 1, 1),
        (NETWORKS + STEP + "loss(other(a), u).backward()\n" + SCORE, 2, 1),
        (NETWORKS + OWN_LOSS + SCORE, 2, 1),
        (NETWORKS + STEP + SCORE + "net.eval()\nloss(other(a), net(a)).backward()\n", 2, 1),
        (SPLIT + "m = SVC()\nm.fit(a, u).score(b, v)\nm.fit(b, v)\n", 2, 1),
        (SPLIT + "m = SVC()\ntry: m.fit(a, u, w)\nexcept: m.fit(a, u)\nm.score(b, v)\n", 1, 1),
    ],
)
def test_what_is_trained_together_is_one_model(project, text, seen, followed):
    project.write({"a.py": text})
    assert project.report()["models"] == {"seen": seen, "followed": followed}
    assert len(unfollowed(project)) == seen - followed


def test_a_file_that_is_both_run_and_imported_has_its_model_once(project):
    own = HELPER + "\n\ndef main():\n    import one\n\n    one.run()\n\n\nmain()\n"
    run = f"from helper import judge\n\n\ndef run():\n    {SPLIT}    judge(a, b, u, v)\n"
    project.write({"helper.py": own, "one.py": run})
    assert project.report()["models"] == ONE_OF_ONE
    assert unfollowed(project) == []


@pytest.mark.parametrize(
    "files",
    [
        {"judges/judges.py": HELPER, "judges/one.py": CALLER.replace("helper", "judges.judges")},
        {"app/helper.py": HELPER, "app/a/b/c/one.py": CALLER.replace("helper", "app.helper")},
        {"setup.py": "", "helper.py": HELPER, "a/b/c/one.py": CALLER},
        {"lib/helper.py": HELPER, "one.py": "import sys\np = 'lib'\nsys.path.append(p)\n" + CALLER},
    ],
)
def test_a_helper_is_found_from_where_its_caller_lies(project, files):
    project.write(files)
    assert project.report()["models"] == ONE_OF_ONE


JUDGES = """from helper import judge as judge_plainly
class Judge:
    def run(self, a, b, u, v):
        judge_plainly(a, b, u, v)
"""


@pytest.mark.parametrize(
    "call",
    [
        "eval('judge_plainly')(a, b, u, v)",
        "eval(f'judge_{how}')(a, b, u, v)",
        "globals()['judge_' + how](a, b, u, v)",
        "globals()[kind]().run(a, b, u, v)",
        "def main(x, z):\n    judge_plainly(locals()['x'], eval('z'), u, v)\nmain(a, b)",
        "Judge().__class__().run(a, b, u, v)",
        "type(Judge())().run(a, b, u, v)",
    ],
)
def test_code_and_rows_are_followed_by_reflection(project, call):
    project.write({"helper.py": HELPER, "one.py": f"{JUDGES}{SPLIT}{call}\n"})
    assert project.report()["models"] == ONE_OF_ONE


def test_a_name_that_is_partly_unknown_does_not_stand_for_each_table(project):
    text = "x_a, x_b = a, b\nSVC().fit(globals()['x_' + side], u).score(b, v)\n"
    project.write({"a.py": SPLIT + text})
    assert project.findings() == []
    assert project.report()["models"] == {"seen": 1, "followed": 0}


@pytest.mark.parametrize("count", [8, 20])
def test_each_of_many_classes_with_a_fit_is_followed(project, count):
    learner = """class M{0}:
    def fit(self, x, y):
        self.model = SVC(C={0}).fit(x, y)
    def predict(self, x):
        return self.model.predict(x)
"""
    classes = "".join(map(learner.format, range(count)))
    table = ", ".join(f"'m{at}': M{at}" for at in range(count))
    use = f"model = {{{table}}}[name]()\nmodel.fit(a, u)\nmodel.predict(b)\n"
    project.write({"a.py": classes + SPLIT + use})
    assert project.report()["models"] == {"seen": count, "followed": count}


def test_a_copy_of_an_object_has_attributes_of_its_own(project):
    text = """import copy
class Side:
    rows = None
first = Side()
first.rows = a
second = copy.deepcopy(first)
second.rows = b
SVC().fit(first.rows, u).score(second.rows, v)
"""
    project.write({"a.py": SPLIT + text})
    assert "SVC is trained on `a`" in project.run("--show-lineage").stdout
    assert project.findings() == []


def test_lineage_is_shown_beside_an_unknown_object_that_transforms(project):
    project.write({"a.py": SPLIT + "step.fit(a, u)\na = step.transform(a)\n" + JUDGE})
    assert "SVC is scored on `b`" in project.run("--show-lineage").stdout
