package dev.phin.it.bench;

import dev.phin.it.rig.Command;
import dev.phin.it.rig.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The Spring Boot application as a project, with or without Phin. */
final class BootProject {
    private static final Path TEMPLATE = Folders.RESOURCES.resolve("boot");
    private static final String SOURCE = "src/main/java/shop/Shop.java";

    private BootProject() {}

    /** Writes the sources, and a POM with these plugins after Spring Boot's. */
    static void write(Path project, String plugins) throws IOException {
        Files.createDirectories(project.resolve(SOURCE).getParent());
        Files.writeString(project.resolve(SOURCE), Files.readString(TEMPLATE.resolve("Shop.java")));
        String pom = Files.readString(TEMPLATE.resolve("pom.xml"));
        Files.writeString(project.resolve("pom.xml"), pom.replace("</plugins>", plugins + "</plugins>"));
    }

    static Command maven(boolean withPhin, Path project) throws IOException {
        write(project, withPhin ? MavenProject.plugin("optimize") : "");
        return Plugins.maven(project, "package");
    }

    static Command gradle(boolean withPhin, Path project) throws IOException {
        write(project, "");
        Files.copy(TEMPLATE.resolve("settings.gradle"), project.resolve("settings.gradle"));
        String plugin = withPhin ? "id 'dev.phin' version '" + Plugins.VERSION + "'" : "";
        String script = Files.readString(TEMPLATE.resolve("build.gradle"));
        Files.writeString(project.resolve("build.gradle"), script.replace("// Phin", plugin));
        return Plugins.gradle(project, "assemble");
    }

    /** Builds, and then changes the application's class. */
    static Command changed(Command build) throws IOException {
        build.output();
        Path source = build.folder().resolve(SOURCE);
        String change = "System.out.println(" + System.nanoTime() + "L); SpringApplication.run";
        Files.writeString(source, Files.readString(source).replace("SpringApplication.run", change));
        return build;
    }
}
