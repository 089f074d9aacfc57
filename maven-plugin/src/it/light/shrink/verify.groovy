def build = new dev.phin.maven.Build(basedir)
build.assertRuns('-jar', 'target/app.jar')
// The first build removed all of ASM, so the second had to go back to the shaded jar.
def classes = build.classes('target/app.jar').keySet()
assert 'org/objectweb/asm/Label.class' in classes
assert !('org/objectweb/asm/signature/SignatureWriter.class' in classes)
