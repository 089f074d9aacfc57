def logs = new dev.phin.maven.Build(basedir).logs()
assert logs[0].contains('run mvn package')
assert logs.collect { it.contains('has not changed since it was checked') } == [false, false, true, false, false]
for (log in logs[1..2]) {
    assert log =~ /\[ERROR] over +example.Main.digest\(I\)J: \d+ bytes, loops; Phin splits it/
    assert log.contains('1 method over the limit of 100 bytes. Add the optimize goal')
}
assert new File(basedir, 'target/check.json').text.contains('"accepted"')
