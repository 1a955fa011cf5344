"""XGBoost owns its loop, so a callback reports each boosting round and asks whether to stop."""

import json

import xgboost
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split

import meshtune

trial = meshtune.current_trial()


class Report(xgboost.callback.TrainingCallback):
    def after_iteration(self, model, epoch, evals_log):
        trial.report(epoch=epoch + 1, val_loss=evals_log["val"]["mlogloss"][-1])
        return trial.should_stop


x, val_x, y, val_y = train_test_split(*load_digits(return_X_y=True), random_state=0)
history = {}
xgboost.train(
    {"objective": "multi:softprob", "num_class": 10, **trial.params},
    xgboost.DMatrix(x, y),
    num_boost_round=trial.max_epochs,
    evals=[(xgboost.DMatrix(val_x, val_y), "val")],
    evals_result=history,
    callbacks=[Report()],
)
(trial.dir / "history.json").write_text(json.dumps(history["val"]["mlogloss"]))
