def build = new dev.phin.maven.Build(basedir)
assert build.file('target/app.jar').length() < build.file('target/phin/optimize-default/input/app.jar').length()
assert build.logs()[1].contains('is up to date')
assert build.java('-jar', 'target/app.jar').contains('Hello from a bean')
