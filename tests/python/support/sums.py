"""The tables that are summed by day, beside what a whole rebuild would put in them."""

from support.compiled import nodes_of

OPEN_DAYS = "true /* open days */"


class Sums:
    """Those of the project's last run. A model's compiled SQL is its whole rebuild."""

    def __init__(self, project):
        self.project = project
        self.nodes = {
            name.removeprefix("int_lanewatch__"): node
            for name, node in nodes_of(project).items()
            if node["config"]["materialized"] == "lanewatch_by_day"
        }
        assert self.nodes

    def whole_sql(self, name):
        return self.nodes[name]["compiled_code"]

    def run_sql(self, name):
        """The query as it ran, with the condition on days that it was given."""
        before, after = self.whole_sql(name).split(OPEN_DAYS)
        file = self.project / "target/run/lanewatch" / self.nodes[name]["original_file_path"]
        ran = file.read_bytes().decode()
        return ran[ran.index(before) : ran.rindex(after) + len(after)]

    def narrowed(self):
        return {name for name in self.nodes if self.run_sql(name) != self.whole_sql(name)}

    def difference_sql(self, name):
        """A query for the number of rows that only the table has, or only its rebuild."""
        return f"""
            with rebuilt as (select * from ({self.whole_sql(name)}) as whole),
            kept as (select * from {self.nodes[name]["relation_name"]})
            select count(*) from (
                (select * from kept except all select * from rebuilt)
                union all
                (select * from rebuilt except all select * from kept)
            ) as differing
        """
