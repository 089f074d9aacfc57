// needs org.scala-lang:scala-compiler:2.13.18
package app;

import java.nio.file.*;
import java.util.*;
import java.util.stream.Stream;

public class Scala {
    /** The arguments are the original jars, which the source is compiled against. */
    public static void main(String[] args) throws Exception {
        Path folder = Files.createTempDirectory(Path.of(""), "scala");
        Path source = Files.writeString(folder.resolve("Shapes.scala"), """
                sealed trait Shape
                case class Box(width: Int, height: Int) extends Shape
                object Shapes {
                  def area(shape: Shape): Int = shape match { case Box(w, h) => w * h }
                  def all = (for (i <- 1 to 3) yield f"${area(Box(i, i))}%3d").mkString(s"${1},")
                }""");
        String classPath = String.join(java.io.File.pathSeparator, args);
        System.out.println(scala.tools.nsc.Main.process(new String[] {"-cp", classPath, "-d", folder.toString(), source.toString()}));
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.sorted().toList()) {
                System.out.println(file.getFileName() + " " + Arrays.hashCode(Files.readAllBytes(file)));
            }
        }
    }
}
