from tests.command.samples import LEAKY


def test_a_finding_below_the_least_impact_is_shown_and_passes(project):
    project.write({"a.py": LEAKY})
    assert project.run().exit_code == 1
    cached = project.run("--min-impact=high")
    assert cached.exit_code == 0
    assert "error[LK103]" in cached.stdout
    project.write({"b.py": LEAKY.replace("StandardScaler", "PCA")})
    assert project.run("--min-impact=high").exit_code == 1


def test_the_option_wins_over_the_setting(project):
    project.write({"a.py": LEAKY, "leaklint.toml": "min-impact = 'high'"})
    assert project.run().exit_code == 0
    assert project.run("--min-impact=low").exit_code == 1


def test_unreadable_code_fails_at_any_least_impact(project):
    project.write({"a.py": LEAKY + "model.fit(X_train,, y)\n"})
    assert project.run("--min-impact=high").exit_code == 1


def test_an_unknown_impact_is_refused(project):
    project.write({"a.py": LEAKY, "leaklint.toml": "min-impact = 'hihg'"})
    result = project.run()
    assert result.exit_code == 2
    assert "did you mean `high`?" in result.stderr
