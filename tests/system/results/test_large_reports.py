"""A report that is too large loses text, and never its verdict or its counts."""

from faulty_proxy import FaultyProxy


def failing_tests(count, name_bytes, message_bytes):
    """A tab takes two bytes in JSON."""
    shape = """'<testcase name="%s%d"><failure>x%sx</failure></testcase>'"""
    case = f"{shape} % ('n' * {name_bytes}, i, '\\t' * {message_bytes})"
    writer = f"print('<testsuite>')\nfor i in range({count}): print({case})\nprint('</testsuite>')"
    return {"test": f"python3 - > j.xml <<'END'\n{writer}\nEND", "results": ["j.xml"]}


def test_a_report_past_the_servers_limit_keeps_every_result(empty):
    empty.start_agent("box")
    cell = empty.run_cell(failing_tests(17_500, 1, 8000))
    assert (cell["state"], cell["tests"]["failed"]) == ("failed", 17_500)
    assert "messages of tests were cut short" in cell["warnings"][0]
    assert len(empty.api(f"cells/{cell['id']}/tests?limit=1")["tests"][0]["message"]) == 8002


def test_so_does_one_past_a_proxys_limit(empty):
    def refuse_large_bodies(request):
        if len(request.body) <= 1 << 19:
            return request.pass_on()
        return request.wfile.write(b"HTTP/1.1 413 -\r\nContent-Length: 0\r\n\r\n")

    with FaultyProxy(empty.url) as proxy:
        proxy.fault = refuse_large_bodies
        empty.start_agent("box", url=proxy.url)
        cell = empty.run_cell(failing_tests(1000, 900, 500))
    assert (cell["state"], cell["tests"]["failed"], len(cell["warnings"])) == ("failed", 1000, 2)
    assert len({test["name"] for test in empty.api(f"cells/{cell['id']}/tests?limit=1000")["tests"]}) == 1000
