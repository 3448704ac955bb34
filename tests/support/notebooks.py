"""Notebooks as text."""

import json


def notebook(*cells, **metadata):
    code = [{"cell_type": "code", "source": cell, "metadata": {}, "outputs": []} for cell in cells]
    title = {"cell_type": "markdown", "source": ["# A title"], "metadata": {}}
    document = {"nbformat": 4, "nbformat_minor": 0, "metadata": metadata, "cells": [title, *code]}
    return json.dumps(document)
