package dev.phin.it.bench;

import dev.phin.it.rig.Command;
import dev.phin.it.rig.Jdk;
import dev.phin.it.rig.Library;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A project whose resources are the contents of the input, so that a build packages them as if it had compiled them. */
final class MavenProject {

    private MavenProject() {}

    /** With no goal, Phin takes no part. */
    static Command build(String goal, Library input, Path output) throws IOException {

        Path project = output.getParent();
        Path resources = Files.createDirectories(project.resolve("src/main/resources"));
        if (input.jar().toString().endsWith(".class")) {
            Files.copy(input.jar(), resources.resolve(input.jar().getFileName()));
        } else {
            Jdk.RUNNING.tool("jar", "xf", input.jar()).in(resources).output();
        }
        Files.writeString(project.resolve("pom.xml"), pom(goal.isEmpty() ? "" : plugin(goal)));
        List<String> accepted = goal.equals("check") ? List.of("-Dphin.excludes=**") : List.of();
        return Plugins.clean("maven " + goal, Plugins.maven(project, "verify", accepted));
    }

    private static String pom(String plugin) {
        return """
        <project>
          <modelVersion>4.0.0</modelVersion>
          <groupId>dev.phin.bench</groupId><artifactId>sample</artifactId><version>1</version>
          <properties><project.build.outputTimestamp>1800000000</project.build.outputTimestamp></properties>
          <build><plugins>%s</plugins></build>
        </project>
        """.formatted(plugin);
    }

    static String plugin(String goal) {
        return """
        <plugin>
          <groupId>dev.phin</groupId><artifactId>phin-maven-plugin</artifactId><version>%s</version>
          <executions><execution><goals><goal>%s</goal></goals></execution></executions>
        </plugin>
        """.formatted(Plugins.VERSION, goal);
    }
}
