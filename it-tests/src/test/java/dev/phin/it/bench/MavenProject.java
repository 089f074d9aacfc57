package dev.phin.it.bench;

import dev.phin.api.Optimizer;
import dev.phin.it.rig.Command;
import dev.phin.it.rig.Folders;
import dev.phin.it.rig.Jdk;
import dev.phin.it.rig.Library;
import dev.phin.it.rig.Maven;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A project whose resources are the contents of the input, so that a build packages them as if it had compiled them. */
final class MavenProject {
    private static final String POM = """
        <project>
          <modelVersion>4.0.0</modelVersion>
          <groupId>dev.phin.bench</groupId><artifactId>sample</artifactId><version>1</version>
          <properties><project.build.outputTimestamp>1800000000</project.build.outputTimestamp></properties>
          <build>
            <plugins>
              <plugin><artifactId>maven-compiler-plugin</artifactId><version>3.16.0</version></plugin>
              <plugin><artifactId>maven-jar-plugin</artifactId><version>3.5.1</version></plugin>
              <plugin><artifactId>maven-resources-plugin</artifactId><version>3.5.0</version></plugin>
              <plugin><artifactId>maven-surefire-plugin</artifactId><version>3.5.6</version></plugin>
              %s
            </plugins>
          </build>
        </project>
        """;

    private static final String PLUGIN = """
        <plugin>
          <groupId>dev.phin</groupId><artifactId>phin-maven-plugin</artifactId><version>%s</version>
          <executions><execution><goals><goal>%s</goal></goals></execution></executions>
        </plugin>
        """;

    private static boolean isInstalled;

    private MavenProject() {}

    /** With no goal, Phin takes no part. */
    static Command build(String goal, Library input, Path output) throws IOException {
        if (!isInstalled) {
            Maven.command("install", "-Dquick", "--projects", "maven-plugin", "--also-make")
                    .in(Folders.ROOT)
                    .output();
            isInstalled = true;
        }
        Path project = output.getParent();
        Path resources = Files.createDirectories(project.resolve("src/main/resources"));
        if (input.jar().toString().endsWith(".class")) {
            Files.copy(input.jar(), resources.resolve(input.jar().getFileName()));
        } else {
            Jdk.RUNNING.tool("jar", "xf", input.jar()).in(resources).output();
        }
        String version = Optimizer.class.getPackage().getImplementationVersion();
        Files.writeString(
                project.resolve("pom.xml"), POM.formatted(goal.isEmpty() ? "" : PLUGIN.formatted(version, goal)));
        return Maven.command("verify", goal.equals("check") ? List.of("-Dphin.excludes=**") : List.of())
                .in(project);
    }
}
