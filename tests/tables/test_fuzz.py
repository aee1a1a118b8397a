from benchmarks.fuzz_reader import fuzz


def test_damaged_files_end_in_a_table_or_a_refusal():
    endings, failures = fuzz(300)
    assert not failures, failures[0]
    assert endings["table"] > 100
    assert endings["refused"] > 50
