def build = new dev.phin.maven.Build(basedir)
assert build.log().contains('Tests run: 1, Failures: 0')
