package dev.phin.gradle;

import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.gradle.api.Project;
import org.gradle.api.attributes.LibraryElements;
import org.gradle.api.file.FileCollection;
import org.gradle.api.plugins.JavaApplication;
import org.gradle.api.plugins.JavaPlugin;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.SourceSet;
import org.gradle.api.tasks.SourceSetContainer;
import org.gradle.api.tasks.bundling.AbstractArchiveTask;
import org.gradle.api.tasks.bundling.War;

/** What the project packs, and what runs beside that. Every answer is lazy, since other plugins may come later. */
record Application(Project project, PhinExtension phin) {
    Provider<AbstractArchiveTask> archive() {
        return phin.getArchive().flatMap(name -> project.getTasks().named(name, AbstractArchiveTask.class));
    }

    FileCollection ownClasses() {
        return project.getExtensions()
                .getByType(SourceSetContainer.class)
                .getByName(SourceSet.MAIN_SOURCE_SET_NAME)
                .getOutput()
                .getClassesDirs();
    }

    /** As jars, so that another project is the same file on both class paths. */
    FileCollection dependencies() {
        LibraryElements jar = project.getObjects().named(LibraryElements.class, LibraryElements.JAR);
        return project.getConfigurations()
                .getByName(JavaPlugin.COMPILE_CLASSPATH_CONFIGURATION_NAME)
                .getIncoming()
                .artifactView(view -> view.getAttributes().attribute(LibraryElements.LIBRARY_ELEMENTS_ATTRIBUTE, jar))
                .getFiles()
                .plus(runtime());
    }

    /** The jars that the start scripts put on the class path after the archive. */
    FileCollection libraries() {
        return lazily(() ->
                isStartedByScript() ? runtime().filter(file -> file.getName().endsWith(".jar")) : List.of());
    }

    /** The dependencies that are neither in the archive nor among the libraries. The others would keep themselves whole. */
    FileCollection provided() {
        return dependencies().minus(lazily(() -> {
            if (archive().get() instanceof War war) {
                return Objects.requireNonNullElse(war.getClasspath(), List.of());
            }
            return isStartedByScript() ? libraries() : runtime();
        }));
    }

    Provider<List<String>> mainClasses() {
        return project.provider(
                        () -> isStartedByScript() ? project.getExtensions().getByType(JavaApplication.class) : null)
                .flatMap(JavaApplication::getMainClass)
                .map(List::of)
                .orElse(List.of());
    }

    private boolean isStartedByScript() {
        return project.getPluginManager().hasPlugin("application")
                && phin.getArchive().get().equals(JavaPlugin.JAR_TASK_NAME);
    }

    private FileCollection runtime() {
        return project.getConfigurations().getByName(JavaPlugin.RUNTIME_CLASSPATH_CONFIGURATION_NAME);
    }

    private FileCollection lazily(Callable<Object> files) {
        return project.files(files);
    }
}
