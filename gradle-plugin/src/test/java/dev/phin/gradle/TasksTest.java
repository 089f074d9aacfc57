package dev.phin.gradle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.gradle.testkit.runner.TaskOutcome.FROM_CACHE;
import static org.gradle.testkit.runner.TaskOutcome.SUCCESS;
import static org.gradle.testkit.runner.TaskOutcome.UP_TO_DATE;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.gradle.testkit.runner.BuildResult;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The tasks and their options, in a project that makes a plain jar. */
class TasksTest {
    private static final String OPTIMIZED = "build/libs/app-optimized.jar";

    @TempDir
    Path folder;

    private Sample groovy(String script) throws IOException {
        return new Sample(folder.resolve("app"))
                .withMain()
                .withBuild("build.gradle", """
                plugins { %s; id 'java' }
                jar.manifest.attributes('Main-Class': 'example.Main')
                """.formatted(Sample.PLUGIN) + script);
    }

    private Sample kotlin(String name) throws IOException {
        return new Sample(folder.resolve(name)).withMain().withBuild("build.gradle.kts", """
                plugins { java; %s }
                tasks.jar { manifest.attributes("Main-Class" to "example.Main") }
                phin {
                    excludes.add("Main#main")
                    splitLimit = providers.gradleProperty("limit").map { it.toInt() }
                }
                tasks.phinOptimize {
                    excludes.add("Absent")
                    report = layout.buildDirectory.file("phin.html")
                }
                """.formatted(Sample.PLUGIN));
    }

    @Test
    void workIsDoneOnceForEachInputAndOption() throws Exception {
        Sample app = kotlin("app");
        assertThat(app.build("assemble").getOutput())
                .contains("Wrote " + OPTIMIZED, "1 excluded", "'Absent' matches nothing");
        assertThat(app.runJar(OPTIMIZED)).isEqualTo(Sample.DIGEST);
        assertThat(app.entries(OPTIMIZED).get(Sample.MAIN))
                .isLessThan(app.entries("build/libs/app.jar").get(Sample.MAIN));
        assertThat(app.file("build/phin.html"))
                .content()
                .startsWith("<!doctype html>")
                .doesNotContain(folder.toString());

        BuildResult second = app.build("assemble");
        assertThat(second.task(":phinOptimize").getOutcome()).isEqualTo(UP_TO_DATE);
        assertThat(second.getOutput()).contains("Configuration cache entry reused");

        Sample elsewhere = kotlin("elsewhere");
        assertThat(elsewhere.build("assemble").task(":phinOptimize").getOutcome())
                .isEqualTo(FROM_CACHE);
        assertThat(elsewhere.file(OPTIMIZED)).hasSameBinaryContentAs(app.file(OPTIMIZED));

        assertThat(app.build("assemble", "-Plimit=100").getOutput()).contains("1 split");
        assertThat(app.runJar(OPTIMIZED)).isEqualTo(Sample.DIGEST);
    }

    @Test
    void checkFailsUntilTheMethodIsAcceptedOrSplit() throws Exception {
        Sample app = groovy("""
                phin {
                    splitLimit = 100
                    excludes = providers.gradleProperty('accept').map { [it] }.orElse([])
                    publish = providers.gradleProperty('publish')
                }
                """);
        assertThat(app.failure("phinCheck"))
                .contains("example.Main.digest(I)J", "1 method over the limit of 100 bytes");
        assertThat(app.file("build/reports/phin/check.html")).content().contains("digest");
        assertThat(app.build("phinCheck", "-Paccept=Main#digest").getOutput()).contains("accepted");
        assertThat(app.build("phinCheck", "-Ppublish=optimize").getOutput()).contains("1 split", "nothing to fix");
    }

    @Test
    void aBaselineIsWrittenWheneverItIsMissing() throws Exception {
        Sample app = groovy("""
                phin { splitLimit = 100; baseline = file('accepted.json') }
                tasks.phinCheck { profile = providers.gradleProperty('profile').map { layout.projectDirectory.file(it) } }
                """);
        for (int build = 0; build < 2; build++) {
            Files.deleteIfExists(app.file("accepted.json"));
            assertThat(app.build("phinCheck").getOutput()).contains("accepted.json did not exist");
            assertThat(app.file("accepted.json")).content().contains("digest");
        }
        assertThat(app.build("phinCheck").getOutput()).doesNotContain("did not exist");

        app.write("accepted.json", "{\"findings\": []}").write("run.jfr", "text");
        assertThat(app.failure("phinCheck")).contains("1 method over the limit", "phin.baseline");
        assertThat(app.failure("phinCheck", "-Pprofile=run.jfr")).contains("run.jfr: not a flight recording");
    }

    @Test
    void mistakesAreNamed() throws Exception {
        Sample app = groovy("""
                import dev.phin.gradle.PhinOptimize
                tasks.register('preset', PhinOptimize) { preset = 'tiny' }
                tasks.register('option', PhinOptimize) { jvmArgs.add('-XX:+NoSuchFlag') }
                tasks.register('damaged', PhinOptimize) { input = file('damaged.jar') }
                tasks.register('report', PhinOptimize) { report = file('report.jar') }
                tasks.register('over', PhinOptimize) { input = file('own.jar'); archiveFile = file('own.jar') }
                """).write("damaged.jar", "text").write("own.jar", "text");
        assertThat(app.failure("preset", "option", "damaged", "report", "over", "--continue"))
                .contains("there is no preset named tiny", "Unrecognized VM option 'NoSuchFlag'")
                .contains(
                        "damaged.jar: not a zip archive",
                        "is the input of :over",
                        "report.jar: is no place for the report");
        assertThat(app.file("own.jar")).hasContent("text");
    }

    @Test
    void tasksThatAreNotAskedForAreNotCreated() throws Exception {
        Sample app = groovy("tasks.configureEach { println \"created $name\" }");
        assertThat(app.build("jar").getOutput()).contains("created jar").doesNotContain("created phin");
    }

    @Test
    void aProjectOnAnOlderToolchainRunsThere() throws Exception {
        String jdk = System.getenv("JDK17");
        assumeTrue(jdk != null, "JDK17 is not set");
        Sample app = groovy("""
                java.toolchain.languageVersion = JavaLanguageVersion.of(17)
                phin {
                    jdk = javaToolchains.launcherFor(java.toolchain).map { it.metadata.installationPath }
                    jvmArgs = ['-XX:+UseSerialGC', '-Xmx100m']
                }
                """);
        assertThat(app.build("assemble").task(":phinOptimize").getOutcome()).isEqualTo(SUCCESS);
        assertThat(app.run(jdk + "/bin/java", "-jar", OPTIMIZED)).isEqualTo(Sample.DIGEST);
    }

    @Test
    void theCommandLineRunsInAJavaExecTask() throws Exception {
        Sample app = groovy("""
                repositories { maven { url = '%s' }; mavenCentral() }
                configurations { tool }
                dependencies { tool 'dev.phin:phin-cli:%s' }
                tasks.register('optimizeJar', JavaExec) {
                    dependsOn jar
                    classpath = configurations.tool
                    mainClass = 'dev.phin.cli.Main'
                    args 'optimize', 'build/libs/app.jar', '-o', 'by-hand.jar'
                }
                """.formatted(Sample.REPOSITORY.toUri(), Sample.VERSION));
        app.build("optimizeJar", "phinOptimize");

        assertThat(app.file("by-hand.jar")).hasSameBinaryContentAs(app.file(OPTIMIZED));
    }

    @Test
    void aPassFromAnotherProjectRuns() throws Exception {
        Sample app = groovy("""
                repositories { maven { url = '%s' }; mavenCentral() }
                dependencies { phinPasses project(':pass') }
                """.formatted(Sample.REPOSITORY.toUri()));
        app.write("pass/build.gradle", """
                plugins { id 'java' }
                repositories { maven { url = '%s' }; mavenCentral() }
                dependencies { implementation 'dev.phin:phin-core:%s' }
                sourceSets.main.java.srcDirs = ['%3$s/java']
                sourceSets.main.resources.srcDirs = ['%3$s/resources']
                """.formatted(
                        Sample.REPOSITORY.toUri(),
                        Sample.VERSION,
                        Path.of("../maven-plugin/src/it/light/reactor/pass/src/main")
                                .toRealPath()
                                .toUri()));
        assertThat(app.build("phinOptimize").getOutput()).contains("The probe ran");
    }
}
