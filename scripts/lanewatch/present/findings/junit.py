"""Findings as JUnit XML: a case for each finding, and one for each rule that has none."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from lanewatch.present.findings.listing import Listing, details, level, message
from lanewatch.present.findings.paths import RepositoryPaths
from lanewatch.present.marts import Row
from lanewatch.present.words import plain
from lanewatch.project.config import Project


def render(listing: Listing, project: Project) -> str:
    paths = RepositoryPaths(project)
    shown = {finding["rule"] for finding in listing.findings}
    cases = [_finding_case(finding, paths) for finding in listing.findings]
    cases += [_rule_case(rule) for rule in listing.rules if rule["rule"] not in shown]
    totals = {
        "name": "lanewatch",
        "tests": str(len(cases)),
        "failures": str(sum(case.find("failure") is not None for case in cases)),
        "errors": "0",
        "skipped": str(sum(case.find("skipped") is not None for case in cases)),
    }
    root = Element("testsuites", totals)
    suite = SubElement(root, "testsuite", totals)
    SubElement(SubElement(suite, "properties"), "property", name="build", value=listing.origin)
    suite.extend(cases)
    indent(root)
    # As ASCII, it is right in any encoding that the shell redirects it in.
    document = tostring(root, encoding="us-ascii").decode()
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{document}'.replace("##[", "#&#35;[")


def _finding_case(finding: Row, paths: RepositoryPaths) -> Element:
    rule = finding["rule"]
    case = _case(rule, f"{rule}: {finding['subject']}")
    if file := paths.of(finding):
        case.set("file", plain(file))
        if finding["line"]:
            case.set("line", str(finding["line"]))
    words = f"{level(finding)}: {plain(details(finding))}\nFix: {plain(finding['fix'])}"
    if level(finding) == "error":
        SubElement(case, "failure", type=rule, message=plain(message(finding))).text = words
        return case
    # JUnit has no warning, and GitLab shows neither the output of a pass nor any `message`.
    if level(finding) == "warn":
        SubElement(case, "skipped", message=f"warn: {plain(message(finding))}").text = words
    SubElement(case, "system-out").text = words
    return case


def _rule_case(rule: Row) -> Element:
    case = _case(rule["rule"], rule["rule"])
    if rule["status"] != "passed":
        why = plain(rule["reason"] or "It has findings, and none is new.")
        SubElement(case, "skipped", message=why).text = why
    return case


def _case(rule: str, name: str) -> Element:
    return Element("testcase", classname=f"lanewatch.{rule}", name=plain(name))
