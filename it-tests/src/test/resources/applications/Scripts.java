// needs org.apache.groovy:groovy-json:5.1.3
package app;

public class Scripts {
    public static void main(String[] args) {
        System.out.println(new groovy.lang.GroovyShell().evaluate("""
                @groovy.transform.Canonical class Point { int x, y }
                def points = (1..3).collect { new Point(it, it ** 2) }
                "${points.findAll { it.y > 1 }} ${groovy.json.JsonOutput.toJson(points*.x)} ${'a-b'.split('-').reverse()}"
                """));
    }
}
