package dev.phin.gradle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalTime;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.w3c.dom.Document;

/** The folder that Maven and Gradle have published to holds a whole release. The other tests use it from Gradle. */
class ReleaseTest {
    private static final Sample GROUP = new Sample(Sample.REPOSITORY.resolve("dev/phin"));

    @TempDir
    Path folder;

    private static String published(String artifact, String ending) {
        return artifact + '/' + Sample.VERSION + '/' + artifact + '-' + Sample.VERSION + ending;
    }

    @ParameterizedTest
    @ValueSource(strings = {"phin-core", "phin-asm-bridge", "phin-cli", "phin-maven-plugin", "phin-gradle-plugin"})
    void eachJarHasItsLicenceSourcesAndJavadoc(String artifact) throws IOException {
        assertThat(GROUP.entries(published(artifact, ".jar"))).containsKey("META-INF/LICENSE");
        assertThat(GROUP.entries(published(artifact, "-sources.jar")).keySet())
                .anyMatch(name -> name.endsWith(".java"));
        assertThat(GROUP.entries(published(artifact, "-javadoc.jar"))).containsKey("index.html");
    }

    @Test
    void noJarTellsWhenItWasBuilt() throws IOException {
        for (Path jar : files(".jar")) {
            try (ZipFile zip = new ZipFile(jar.toFile())) {
                // Maven's date is the POM's, and Gradle's is in 1980.
                assertThat(zip.stream()
                                .filter(entry -> entry.getName().startsWith("dev/phin/"))
                                .map(ZipEntry::getTimeLocal))
                        .isNotEmpty()
                        .as(jar.toString())
                        .allMatch(time -> time.toLocalTime().equals(LocalTime.MIDNIGHT));
                if (jar.toString().endsWith("-javadoc.jar")) {
                    assertThat(zip.getInputStream(zip.getEntry("index.html")))
                            .asString(UTF_8)
                            .doesNotContain("dc.created");
                }
            }
        }
    }

    private static List<Path> files(String ending) throws IOException {
        try (Stream<Path> files = Files.walk(GROUP.folder())) {
            return files.filter(file -> file.toString().endsWith(ending)).toList();
        }
    }

    @Test
    void eachPomHasWhatCentralAsksFor() throws Exception {
        List<Path> poms = files(".pom");
        assertThat(poms).hasSize(7);
        Path parent = GROUP.file(published("phin-parent", ".pom"));
        for (Path pom : poms) {
            assertThat(List.of(value(pom, "name"), value(pom, "description")))
                    .as(pom.toString())
                    .doesNotContain("");
            Path inherited = value(pom, "parent/artifactId").equals("phin-parent") ? parent : pom;
            for (String path : List.of("url", "licenses/license/url", "developers/developer/name", "scm/connection")) {
                assertThat(value(inherited, path)).as(pom + " " + path).isNotEmpty();
            }
        }
    }

    private static String value(Path pom, String path) throws Exception {
        Document document =
                DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(pom.toFile());
        return XPathFactory.newInstance().newXPath().evaluate("/project/" + path, document);
    }

    @Test
    void aMavenProjectBuildsWithNothingInstalled() throws Exception {
        Sample app = new Sample(folder.resolve("app")).withMain().write("pom.xml", """
                <project>
                  <modelVersion>4.0.0</modelVersion>
                  <groupId>example</groupId><artifactId>app</artifactId><version>1</version>
                  <properties><maven.compiler.release>25</maven.compiler.release></properties>
                  <pluginRepositories>
                    <pluginRepository><id>release</id><url>%s</url></pluginRepository>
                  </pluginRepositories>
                  <build><plugins><plugin>
                    <groupId>dev.phin</groupId><artifactId>phin-maven-plugin</artifactId><version>%s</version>
                    <executions><execution><goals><goal>optimize</goal></goals></execution></executions>
                  </plugin></plugins></build>
                </project>
                """.formatted(
                        Sample.REPOSITORY.toUri(), Sample.VERSION));
        app.run("mvn", "--batch-mode", "-Dmaven.repo.local=" + folder.resolve("empty"), "package");
        assertThat(app.entries("target/app-1.jar").get(Sample.MAIN))
                .isLessThan(Files.size(app.file("target/classes/" + Sample.MAIN)));
        assertThat(app.run("java", "-cp", "target/app-1.jar", "example.Main")).isEqualTo(Sample.DIGEST);
    }
}
