from simlib.cli import app

app(prog_name="simlib")
