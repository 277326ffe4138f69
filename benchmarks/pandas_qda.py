"""The script that ``classify --rule normal-bayes`` replaces. Run it with a file's path."""

import sys

import pandas as pd
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis

table = pd.read_csv(sys.argv[1])
features = table.columns.drop(["group", "label"])
known, new = table[table["label"].notna()], table[table["label"].isna()]
model = QuadraticDiscriminantAnalysis().fit(known[features], known["label"])
scores = pd.DataFrame(model.predict_log_proba(new[features]), columns=model.classes_)
scores.groupby(new["group"].to_numpy(), sort=False).sum().idxmax(axis=1).to_csv(sys.stdout)
