"""Checks that loop over the models give one set of small settings, of which each model can use only some."""

import nop
from nop.use.methods import model_names, settings_for

SETTINGS = set().union(*map(settings_for, model_names()))


def fit_any(fields, model="knop", **options):
    own = settings_for(model)
    return nop.fit(fields, model=model, **{k: v for k, v in options.items() if k in own or k not in SETTINGS})
