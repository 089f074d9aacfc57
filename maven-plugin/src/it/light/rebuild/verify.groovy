def build = new dev.phin.maven.Build(basedir)
// 'reshaded' has no Maven descriptor, so the jar plugin keeps Phin's output, and shade takes it in again.
for (module in ['jar', 'shaded', 'reshaded', 'classes']) {
    // Shading a shaded jar gives other headers and another order, with or without Phin.
    def result = { step ->
        def jar = "$module/results/${step}.jar"
        module == 'reshaded' ? build.classes(jar) : build.file(jar).bytes.digest('SHA-256')
    }
    assert result('again') == result('clean'), module
    // 'back' follows a build in which Phin did nothing, so there too shade is handed its own output.
    assert build.classes("$module/results/back.jar") == build.classes("$module/results/clean.jar")
    assert module == 'shaded' || result('back') == result('clean'), module
    for (step in ['size', 'skip', 'edit']) {
        assert result(step) == result("clean-$step") && result(step) != result('clean'), "$module $step"
    }
    build.assertRuns('-jar', "$module/results/size.jar")
}
for (output in ['jar/target/app.jar', 'shaded/target/app.jar', 'classes/target/classes']) {
    assert build.log().contains("${build.file(output)} is up to date")
}
assert ['skip', 'clean-skip'].every { build.file("shaded/results/${it}.properties").exists() }
