package io.graphfeed.cli.generated;

import static java.util.stream.Collectors.joining;

import io.graphfeed.loader.internal.options.LoaderOptions;
import io.graphfeed.loader.internal.options.model.Spelling;

/** Writes the type hints of the Python loader's keywords. */
final class PythonHints {
  private static final String HEAD =
      """
      # Generated from the options' declarations in Java by GeneratedFilesTest. Do not edit it.
      # ruff: noqa: E501
      # fmt: off
      import os
      from collections.abc import Mapping, Sequence
      from datetime import date, timedelta
      from typing import Any, Literal, TypedDict

      import numpy as np
      import torch


      class Options(TypedDict, total=False):
          \"""The flags of ``graphfeed load`` as keywords. One that is None keeps its default.\"""

      """;

  private PythonHints() {}

  static String module() {
    return LoaderOptions.ALL.stream()
        // Loader has a parameter of its own for it, which also takes a torch.device.
        .filter(option -> !option.name().equals("device"))
        .map(option -> Spelling.KEYWORD.of(option.name()) + ": " + option.type().pythonHint)
        .map(hint -> "    " + hint + " | None\n")
        .collect(joining("", HEAD, ""));
  }
}
