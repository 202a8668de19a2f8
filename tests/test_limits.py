"""Small files that unpack to huge ones are refused, in a process with little memory."""

import gzip
import io
import subprocess
import sys
import zipfile

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from conftest import ROOT
from handmade import counted

from kosac_core import limits
from kosac_core.formats.parquet import describe, parquet_bytes
from kosac_core.formats.sheets import excel_bytes
from kosac_core.lexicon.parquet import lexicon_bytes

CAPPED = """
import resource, sys, psutil
from kosac_core import KosacError, load_lexicon, read_corpus
load_lexicon("english")
cap = psutil.Process().memory_info().data + 600 * 2**20
resource.setrlimit(resource.RLIMIT_DATA, (cap, cap))
for read in read_corpus, load_lexicon:
    try:
        read(sys.argv[1])
    except KosacError as error:
        print(error)
"""
BLOCK = b"a" * (8 * limits.MB)
BLOCKS = limits.UNPACKED_BYTES // len(BLOCK) + 2


def packed_text(path):
    path.write_bytes(gzip.compress(BLOCK) * BLOCKS)


def workbook(path, write_sheet):
    small = zipfile.ZipFile(io.BytesIO(excel_bytes({"one": pd.DataFrame({"text": ["good"], "label": ["POS"]})})))
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        for name in small.namelist():
            with book.open(name, "w") as part:
                part.writelines(write_sheet(small.read(name)) if name.endswith("sheet1.xml") else [small.read(name)])


def packed_workbook(path):
    workbook(path, lambda sheet: [sheet, *[BLOCK] * BLOCKS])


def far_cell(path):
    workbook(path, lambda sheet: [sheet.replace(b'r="2"', b'r="1048576"').replace(b'r="B2"', b'r="XFD1048576"')])


def packed_lexicon(path):
    about = describe(lexicon_bytes(counted({"a": (1, 1)})), "small")
    entries, ones = pa.chunked_array([pa.array([BLOCK], pa.string())] * BLOCKS), np.ones(BLOCKS, dtype=int)
    table = pa.table({"entry": entries, "count_0": ones, "count_1": ones, "seen": pa.nulls(BLOCKS, pa.binary())})
    path.write_bytes(parquet_bytes(table, about))


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory needs Linux")
@pytest.mark.parametrize(
    ("write", "cause"),
    [
        (packed_text, "unpacks to more than"),
        (packed_workbook, "unpacks to more than"),
        (packed_lexicon, "unpacks to more than"),
        (far_cell, "more than"),
    ],
)
def test_refused_under_a_cap_on_memory(tmp_path, write, cause):
    write(tmp_path / "upload")
    done = subprocess.run([sys.executable, "-c", CAPPED, tmp_path / "upload"], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert done.stdout.count(cause) == 2, done.stdout
