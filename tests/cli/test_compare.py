import json
from pathlib import Path

from command import check_refused, printed, run

CASES = ("--case", "transpose/", "--profile", "cayman")


def saved_record():
    printed("compare", *CASES, "--save", "record.json")
    return json.loads(Path("record.json").read_text())


def test_a_saved_record_agrees():
    saved_record()
    report = json.loads(printed("compare", *CASES, "--against", "record.json", "--json"))
    assert report["passed"]
    assert report["runs"][-1]["saved"]
    assert {pair["agreement"] for case in report["cases"] for pair in case["pairs"]} == {
        "identical"
    }


def test_a_wrong_record_fails_and_names_the_case():
    record = saved_record()
    record["runs"][0]["device"] = "Evil\x1b[2J card"
    case = next(each for each in record["runs"][0]["cases"] if each["outputs"][0]["values"])
    values = case["outputs"][0]["values"]
    values[0] = "1" if values[0] != "1" else "2"
    Path("wrong.json").write_text(json.dumps(record))
    done = run("compare", *CASES, "--against", "wrong.json")
    assert done.returncode == 1
    assert f"{case['case']} differs between runs 1 and " in done.stdout.decode()
    assert f"against {values[0]}\n" in done.stdout.decode()
    assert b"\x1b" not in done.stdout


def test_what_cannot_be_compared_is_refused():
    record = saved_record()
    record["runs"][0]["cases"] = []
    Path("empty.json").write_text(json.dumps(record))
    Path("other.json").write_text("[1, 2]")
    check_refused("none of the cases", "compare", "--against", "empty.json")
    check_refused(
        "not a usable record", "compare", "--against", "other.json", "--save", "record.json"
    )
    check_refused("no case starts with", "compare", "--case", "sort/")
    check_refused("missing", "compare", "--save", "missing/record.json")
    check_refused("no OpenCL device matches", "compare", "--device", "no such card", status=3)


def test_nothing_checked_is_no_pass():
    check_refused("no case could run", "compare", "--case", "scan/f64/1000", "--profile", "cayman")
    record = saved_record()
    case = next(each for each in record["runs"][0]["cases"] if each["outputs"][0]["values"])
    case["outputs"][0] |= {"values": [], "indices": []}
    Path("hollow.json").write_text(json.dumps(record))
    check_refused("no values to judge", "compare", *CASES, "--against", "hollow.json")


def test_the_list_as_json():
    listed = json.loads(printed("compare", "--list", "--json"))["cases"]
    assert len(listed) == len(printed("compare", "--list").splitlines())
    assert {"case": "sat/u8/1x1", "core": True} in listed
