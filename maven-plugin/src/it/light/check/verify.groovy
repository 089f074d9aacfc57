def build = new dev.phin.maven.Build(basedir)
assert build.log().contains('run mvn package')
assert build.log().contains('1 method over the limit of 100 bytes')
assert new File(basedir, 'target/check.json').text.contains('"accepted"')
