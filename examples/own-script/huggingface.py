"""A Trainer fine-tune that knows nothing of meshtune. It evaluates every 10 steps and logs to MLflow.

The model is a tiny BERT with random weights and the task is made up, so that nothing is downloaded.
"""

import torch
from transformers import (
    BertConfig,
    BertForSequenceClassification,
    HfArgumentParser,
    Trainer,
    TrainingArguments,
    set_seed,
)


def sentences(count):
    """A sentence is positive if most of its words come from the upper half of the vocabulary."""
    words = torch.randint(1, 21, (count, 9))
    return [{"input_ids": row, "labels": int((row > 10).sum() > 4)} for row in words]


[arguments] = HfArgumentParser(TrainingArguments).parse_args_into_dataclasses()
set_seed(arguments.seed)
config = BertConfig(
    vocab_size=21, hidden_size=32, num_hidden_layers=1, num_attention_heads=2, intermediate_size=64
)
model = BertForSequenceClassification(config)
Trainer(model, arguments, train_dataset=sentences(960), eval_dataset=sentences(256)).train()
