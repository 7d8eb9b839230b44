"""Programs that summarise events as of a date, and train a model on the summary."""

from benchmarks.oracle.script import Program, Script

FILTERS = {
    "ROWS[ROWS['ts'] < TIME]": 5,
    "ROWS.loc[TIME > ROWS.ts]": 2,
    "ROWS.query('ts < @TIME')": 1,
    "ROWS[~(ROWS['ts'] >= TIME)]": 1,
    "ROWS[ROWS['ts'] < TIME - pd.Timedelta(days=7)]": 1,
    "ROWS[(ROWS['ts'] >= TIME - pd.Timedelta(days=60)) & (ROWS['ts'] < TIME)]": 2,
    "ROWS[ROWS['ts'] >= TIME - pd.Timedelta(days=60)]": 2,
    "ROWS[ROWS['ts'] < TIME + pd.Timedelta(days=30)]": 2,
    "ROWS[ROWS['amount'] > 0]": 2,
}

SUMMARIES = [
    "out = (TIME - ROWS.groupby('user_id')['ts'].max()).dt.days.to_frame('idle')",
    "users = ROWS.groupby('user_id')\n"
    "out = pd.DataFrame({'idle': (TIME - users['ts'].max()).dt.days, 'visits': users.size()})",
    "out = ROWS.groupby('user_id').agg(latest=('ts', 'max'), spend=('amount', 'sum'))\n"
    "out['idle'] = (TIME - out['latest']).dt.days\n"
    "out = out.drop(columns='latest')",
    "out = ROWS.groupby('user_id').agg({'ts': lambda s: (TIME - s.max()).days, 'amount': 'sum'})",
]


def snapshot_program(script: Script) -> Program:
    cutoff = f"2024-0{script.pick([4, 5, 6])}-01"
    events, time = script.pick([("events", "cutoff"), ("orders", "snapshot"), ("e", "t")])
    script.write(
        f"{events} = pd.read_csv('events.csv', parse_dates=['ts'])",
        f"{time} = pd.Timestamp({cutoff!r})",
    )
    versions = [events]
    for _ in range(script.pick([0, 1, 1, 2])):
        versions.append(_write_filter(script, versions[-1], time))
    _write_summary(script, versions[-1] if script.chance(0.85) else script.pick(versions), time)
    if script.chance(0.5):
        script.write("y = pd.read_csv('labels.csv').set_index('user_id').loc[X.index, 'target']")
    else:
        later = f"{events}[{events}['ts'] >= {time}].groupby('user_id')['amount'].sum()"
        script.write(f"y = {later}.reindex(X.index, fill_value=0)")
    script.write("model = Ridge().fit(X, y)")
    return script.finish(cutoff)


def _filled(template: str, rows: str, time: str) -> str:
    return template.replace("ROWS", rows).replace("TIME", time)


def _write_filter(script: Script, rows: str, time: str) -> str:
    kept, template = script.fresh("kept"), script.weighted(FILTERS)
    if script.chance(0.35):
        helper = script.fresh("narrow")
        script.define(
            f"def {helper}(rows, when):", f"    return {_filled(template, 'rows', 'when')}"
        )
        script.write(f"{kept} = {helper}({rows}, {time})")
    else:
        script.write(f"{kept} = {_filled(template, rows, time)}")
    return kept


def _write_summary(script: Script, rows: str, time: str) -> None:
    summary = script.pick(SUMMARIES)
    style = script.pick(["inline", "function", "function", "class"])
    if style == "inline":
        script.write(*_filled(summary, rows, time).split("\n"), "X = out")
        return
    if script.chance(0.35):
        summary = f"ROWS = {script.weighted(FILTERS)}\n{summary}"
    body = [*_filled(summary, "rows", "as_of").split("\n"), "return out"]
    if style == "function":
        name = script.pick(["compute_rfm", "summarise"])
        script.define(f"def {name}(rows, as_of):", *(f"    {line}" for line in body))
        script.write(f"X = {name}({rows}, {script.pick(['', 'as_of='])}{time})")
    else:
        script.define(
            "class History:",
            "    def __init__(self, rows):",
            "        self.rows = rows",
            "",
            "    def at(self, as_of):",
            *(f"        {line}" for line in ["rows = self.rows", *body]),
        )
        script.write(f"X = History({rows}).at({time})")
