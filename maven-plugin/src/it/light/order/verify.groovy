def build = new dev.phin.maven.Build(basedir)
def logs = build.logs()
assert logs[0].contains('app.jar.asc describes app.jar as it is before Phin')
assert logs[0..1].every { it =~ /app-bin\S+ holds \S+\.jar as it is before Phin/ }

def reader = 'org/objectweb/asm/ClassReader.class'
def size = { new java.util.zip.ZipFile(it).withCloseable { zip -> zip.getEntry(reader).size } }
def asm = new File(localRepositoryPath, 'org/ow2/asm/asm/9.11.1/asm-9.11.1.jar')
for (jar in ['shaded/target/app.jar', 'renamed/target/all.jar', 'assembled/target/app-jar-with-dependencies.jar']) {
    build.assertOptimized(jar)
    assert size(build.file(jar)) < size(asm), jar
    build.assertRuns('-cp', jar, 'example.Main')
    // Only the input of the clean build, or its output, is up to date.
    assert logs[3].contains("${build.file(jar)} is up to date")
}

build.assertOptimized('assembled/target/app.jar')
def distribution = new java.util.zip.ZipFile(build.file('assembled/target/app-bin.zip'))
for (jar in ['app.jar', 'app-jar-with-dependencies.jar']) {
    assert distribution.getInputStream(distribution.getEntry("app/$jar")).bytes == build.file("assembled/target/$jar").bytes
}

assert logs[2].contains('Skipping, because the project made no archive')
