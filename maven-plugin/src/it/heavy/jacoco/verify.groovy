def build = new dev.phin.maven.Build(basedir)
assert build.log().contains('Tests run: 1, Failures: 0')
def row = build.file('target/site/jacoco/jacoco.csv').readLines().find { it.contains(',Main,') }
assert (row.split(',')[4] as int) > 3, 'more than the constructor is covered'
build.assertRuns('-jar', 'target/app.jar')
