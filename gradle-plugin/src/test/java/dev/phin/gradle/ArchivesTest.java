package dev.phin.gradle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.gradle.testkit.runner.TaskOutcome.FROM_CACHE;
import static org.gradle.testkit.runner.TaskOutcome.UP_TO_DATE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The plugin follows what other plugins pack, and hands its result back to them. */
class ArchivesTest {
    private static final String ASM = """
            group = 'example'
            repositories { mavenCentral() }
            dependencies { implementation 'org.ow2.asm:asm:9.11.1' }
            """;

    private static final String PUBLISHING = """
            version = '1'
            publishing {
                repositories.maven { url = layout.buildDirectory.dir('repository') }
                publications.create('maven', MavenPublication) { from components.%s }
            }
            """;

    private static final String UNUSED = "org/objectweb/asm/signature/SignatureWriter.class";

    @TempDir
    Path folder;

    private Sample groovy(String plugins, String script) throws IOException {
        return new Sample(folder.resolve("app"))
                .withMain()
                .withBuild("build.gradle", "plugins { " + Sample.PLUGIN + "; " + plugins + " }\n" + ASM + script);
    }

    private Sample boot(String name) throws IOException {
        Path source = Path.of("../maven-plugin/src/it/heavy/spring-boot/src/main/java/example/Application.java");
        return new Sample(folder.resolve(name))
                .write("src/main/java/example/Application.java", Files.readString(source))
                .withBuild("build.gradle.kts", """
                        plugins { java; id("org.springframework.boot") version "4.2.1"; %s }
                        repositories { mavenCentral() }
                        dependencies { implementation("org.springframework.boot:spring-boot-starter:4.2.1") }
                        """.formatted(Sample.PLUGIN));
    }

    @Test
    void springBoot() throws Exception {
        Sample app = boot("app");
        String jar = "build/libs/app-optimized.jar";
        String core = "BOOT-INF/lib/spring-boot-4.2.1.jar";
        app.build("assemble");
        assertThat(app.runJar(jar)).contains("Hello from a bean");
        assertThat(app.entries(jar).get(core))
                .isLessThan(app.entries("build/libs/app.jar").get(core));
        assertThat(app.build("assemble").task(":phinOptimize").getOutcome()).isEqualTo(UP_TO_DATE);
        assertThat(boot("elsewhere").build("assemble").task(":phinOptimize").getOutcome())
                .isEqualTo(FROM_CACHE);

        String source = "src/main/java/example/Application.java";
        app.write(source, Files.readString(app.file(source)).replace("Hello", "Goodbye"))
                .build("assemble");
        assertThat(app.runJar(jar)).contains("Goodbye from a bean");
        assertThat(app.file(jar)).hasSameBinaryContentAs(withEmptyCache(app));
    }

    private static Path withEmptyCache(Sample app) throws IOException {
        app.write("build.gradle.kts", Files.readString(app.file("build.gradle.kts")) + """
                tasks.phinOptimize { cache = file("empty"); archiveFile = file("clean.jar") }
                """);
        app.build("phinOptimize", "--rerun");
        return app.file("clean.jar");
    }

    @Test
    void shadow() throws Exception {
        Sample app = groovy(
                "id 'application'; id 'maven-publish'; id 'com.gradleup.shadow' version '9.6.1'",
                """
                application.mainClass = 'example.Main'
                phin { publish = 'optimize'; distribute = 'shrink'; keep.add('org.objectweb.asm.Label') }
                """ + PUBLISHING.formatted("shadow"));
        app.build("phinOptimize", "installShadowDist", "publish");
        String optimized = "build/libs/app-1-all-optimized.jar";
        assertThat(app.runJar(optimized)).isEqualTo(Sample.DIGEST);
        assertThat(app.entries(optimized)).containsKey(UNUSED);
        assertThat(app.file("build/repository/example/app/1/app-1-all.jar"))
                .hasSameBinaryContentAs(app.file(optimized));
        assertThat(app.run("build/install/app-shadow/bin/app")).isEqualTo(Sample.DIGEST);
        assertThat(app.entries("build/install/app-shadow/lib/app-1-all.jar"))
                .containsKey("org/objectweb/asm/Label.class")
                .doesNotContainKey(UNUSED);
        assertThat(app.build("phinOptimize").task(":phinOptimize").getOutcome()).isEqualTo(UP_TO_DATE);
    }

    @Test
    void war() throws Exception {
        Sample app = groovy("id 'war'", "phin.publish = providers.gradleProperty('publish')");
        app.build("assemble");
        for (String entry : List.of("WEB-INF/classes/" + Sample.MAIN, "WEB-INF/lib/asm-9.11.1.jar")) {
            assertThat(app.entries("build/libs/app-optimized.war").get(entry))
                    .isLessThan(app.entries("build/libs/app.war").get(entry));
        }
        assertThat(app.failure("assemble", "-Ppublish=optimize")).contains("cannot replace the archive of war");
    }

    @Test
    void aLibraryIsPublishedWithItsDependencies() throws Exception {
        Sample app = groovy(
                "id 'java-library'; id 'maven-publish'", "phin.publish = 'optimize'\n" + PUBLISHING.formatted("java"));
        app.build("publish");
        String published = "build/repository/example/app/1/app-1";
        Path optimized = app.file("build/libs/app-1-optimized.jar");
        assertThat(app.file(published + ".jar")).hasSameBinaryContentAs(optimized);
        assertThat(app.file(published + ".pom")).content().contains("<artifactId>asm</artifactId>");
        assertThat(app.file(published + ".module")).content().contains("\"size\": " + Files.size(optimized));
    }

    @Test
    void anApplicationIsShrunkWithItsLibraries() throws Exception {
        Sample app = groovy("id 'application'", """
                application.mainClass = 'example.Start'
                dependencies { implementation project(':library') }
                phin.distribute = providers.gradleProperty('distribute')
                """);
        app.write("library/build.gradle", "plugins { id 'java-library' }")
                .write("library/src/main/java/library/Used.java", """
                        package library;
                        public class Used { public static String text() { return "used "; } }
                        """)
                .write("library/src/main/java/library/Unused.java", "package library; public class Unused {}")
                .write("src/main/java/example/Start.java", """
                        package example;
                        public class Start {
                            public static void main(String[] args) {
                                System.out.print(library.Used.text() + org.objectweb.asm.Type.getType("[I").getClassName());
                            }
                        }
                        """);
        String lib = "build/install/app/lib/";
        app.build("installDist", "-Pdistribute=optimize");
        assertThat(app.file(lib + "app.jar")).hasSameBinaryContentAs(app.file("build/libs/app-optimized.jar"));
        assertThat(app.entries(lib + "asm-9.11.1.jar")).containsKey(UNUSED);

        assertThat(app.build("phinShrink", "--why", "library.Used", "installDist", "distZip", "-Pdistribute=shrink")
                        .getOutput())
                .contains("library.Used stays");
        assertThat(app.run("build/install/app/bin/app")).isEqualTo("used int[]");
        assertThat(app.entries(lib + "asm-9.11.1.jar")).doesNotContainKey(UNUSED);
        assertThat(app.entries(lib + "library.jar")).doesNotContainKey("library/Unused.class");
        assertThat(app.entries("build/distributions/app.zip"))
                .containsEntry("app/lib/app.jar", Files.size(app.file("build/libs/app-shrunk.jar")));
    }

    @Test
    void renamingLeavesAMapping() throws Exception {
        Sample app = groovy("id 'application'", """
                application.mainClass = 'example.Main'
                phin { rename = true; rulesOnly = true; distribute = 'shrink' }
                """);
        app.build("installDist");
        assertThat(app.run("build/install/app/bin/app")).isEqualTo(Sample.DIGEST);
        assertThat(app.build("clean", "phinShrink").task(":phinShrink").getOutcome())
                .isEqualTo(FROM_CACHE);
        assertThat(app.file("build/libs/app-shrunk.mapping")).content().containsPattern("digest\\(int\\).* -> \\w\\n");
    }

    @Test
    void aChangeInIncludedRulesIsSeen() throws Exception {
        Sample app = groovy("id 'application'", """
                application.mainClass = 'example.Main'
                phin.rules.from('rules.pro')
                """);
        String asm = "build/phin/phinShrink/lib/asm-9.11.1.jar";
        app.write("rules.pro", "-include more.pro").write("more.pro", "").build("phinShrink");
        assertThat(app.entries(asm)).doesNotContainKey(UNUSED);
        app.write("more.pro", "-keep class **.SignatureWriter").build("phinShrink");
        assertThat(app.entries(asm)).containsKey(UNUSED);
    }
}
