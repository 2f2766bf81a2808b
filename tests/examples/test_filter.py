"""The query filter. It exits with 0 only if both kernels match the host in every row."""

import numpy

from program_case import ProgramCase

ROWS = 3001  # several blocks, and a last group that is not full


class Filter(ProgramCase):
    name = "filter"

    def matches(self, query):
        """Each column of the rows that it prints."""
        output = self.execute(self.app, f"--rows={ROWS}", f"--show={ROWS}", "--", query)
        lines = [line.split() for line in output.splitlines() if line.startswith("   ")]
        self.assertIn(f"\n{len(lines) - 1} of {ROWS} rows match.", output)
        values = numpy.array(lines[1:], "f4").reshape(-1, len(lines[0]))
        return dict(zip(lines[0], values.T, strict=True))

    def test_queries_mean_what_they_mean_in_python(self):
        table = self.matches("0 < 1")
        rows = [{name: table[name][row] for name in table} for row in range(ROWS)]
        for query in (
            "price > 10 and (region == 3 or not returned)",
            "returned",
            "not not returned or region != 2 and not day >= 100",
            "price * (1 - discount) * quantity - cost * quantity >= 1.25e+2",
            "price - cost - 3 <= -quantity / 4 / 2",
            "2 * 3 < region or 1 / region > .5",
            "discount / discount != 1",
            "day-1<0\tor(quantity==7)",
            " or ".join(f"day == {day}" for day in range(64)),
            "day" + " - (quantity" * 14 + ")" * 14 + " > 180",
        ):
            with self.subTest(query), numpy.errstate(all="ignore"):
                expected = [row["row"] for row in rows if eval(query, {}, row)]
                self.assertTrue(0 < len(expected) < ROWS)
                self.assertEqual(list(self.matches(query)["row"]), expected)

    def test_no_row_may_match(self):
        self.assertEqual(len(self.matches("price < 0")["row"]), 0)

    def test_another_spelling_compiles_nothing(self):
        self.assertIn("was built", self.execute(self.app, "--rows=1", "cost > 12"))
        self.assertIn("found in the cache", self.execute(self.app, "--rows=1", "((cost)>1.2e1)"))

    def test_the_kernel_loads_only_the_columns_that_are_named(self):
        source = self.execute(self.app, "--source", "day > 3 and day < 9 or returned")
        self.assertEqual(source.count("table.at["), 2)

    def test_a_wrong_kernel_is_caught(self):
        self.edit("interpreter.cu", "a(row) > b(row)", "a(row) >= b(row)")
        output = self.execute(self.app, "--rows=99", "region > 3", status=1)
        self.assertIn("filter: the interpreted query is wrong in row", output)

    def test_a_mistake_is_shown_in_place(self):
        self.assertEqual(
            self.execute(self.app, "price > 1\nand regoin == 3\nor returned", status=2),
            "filter: at character 15: no column has this name\n  and regoin == 3\n      ^\n",
        )

    def test_each_mistake_has_its_position(self):
        for query, position, why in (
            ("", 1, "expected a column"),
            ("price >", 8, "expected a column"),
            ("price > 1 and or returned", 15, "expected a column"),
            ("price = 1", 7, "expected an operator"),
            ("price > 1; return", 10, "expected an operator"),
            ("price > 1)", 10, "expected an operator"),
            ("(price > 1", 11, "expected an operator or )"),
            ("price > %s%n", 9, "expected a column"),
            ("price > sqrtf(2)", 9, "no column has this name"),
            ("price > €", 9, "expected a column"),
            ("price > 1.2.3", 9, "this is no decimal number"),
            ("price > 0x10", 9, "this is no decimal number"),
            ("price > 1e39", 9, "this number is too large"),
            ("price + 1", 1, "expected a condition"),
            ("returned and day", 14, "expected a condition"),
            ("1 < day < 9", 1, "expected a number"),
            ("day > -returned", 8, "expected a number"),
            ("(" * 100_000, 33, "the query is nested too deeply"),
            ("1" + "+1" * 50_000, 258, "the query is too long"),
        ):
            with self.subTest(query[:40]):
                output = self.execute(self.app, query, status=2)
                self.assertIn(f"filter: at character {position}: {why}", output[:100])

    def test_bad_options_are_named(self):
        self.assertIn("--rows takes a whole number", self.execute(self.app, "--rows=0", status=2))
        self.assertIn("in quotes", self.execute(self.app, "price", ">", "1", status=2))
