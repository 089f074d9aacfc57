def build = new dev.phin.maven.Build(basedir)
assert build.java('-jar', 'target/app.jar') == 'int[]'
assert build.logs()[0].contains('Tests run: 1, Failures: 0, Errors: 0')
assert build.logs()[3].contains('app.jar is up to date')
assert build.file('names.txt').text =~ /getClassName\(\).* -> \w\n/
assert build.file('target/repository/example/shrink-tested/1/shrink-tested-1.mapping').text == build.file('names.txt').text
// The last build did not rename, and took the mapping away.
assert !build.file('target/app.mapping').exists()
assert build.file('target/shrink.html').text.startsWith('<!doctype html>')
