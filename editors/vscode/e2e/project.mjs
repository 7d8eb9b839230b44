// The files that the end-to-end check opens.

const IMPORTS = `import pandas as pd
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler
`;
const SPLIT = `X_train, X_test = train_test_split(pd.read_csv("churn.csv"))\n`;
const FIT = "scaler = StandardScaler()\ntrain = scaler.fit_transform(X_train)\n";

export const LEAK = "test = scaler.fit_transform(X_test)";
export const HELPER_LEAK = "return scaler.fit_transform(rows)";

export function caller(rows) {
  return `${IMPORTS}from prep import scale\n${SPLIT}${FIT}scaled = scale(scaler, ${rows})\n`;
}

export function codeCell(source) {
  return {
    cell_type: "code",
    source: source.trim(),
    metadata: {},
    outputs: [],
    execution_count: null,
  };
}

export function notebook(...cells) {
  const metadata = { language_info: { name: "python" } };
  return JSON.stringify({ nbformat: 4, nbformat_minor: 4, metadata, cells });
}

export const FILES = {
  "pyproject.toml": "",
  "train.py": `${IMPORTS}\n${SPLIT}${FIT}${LEAK}\n`,
  "prep.py": `def scale(scaler, rows):\n    ${HELPER_LEAK}\n`,
  "main.py": caller("X_test"),
  "study.ipynb": notebook(
    codeCell(IMPORTS + SPLIT),
    { cell_type: "markdown", source: "Scaling", metadata: {} },
    codeCell(FIT),
    codeCell(LEAK),
  ),
};
