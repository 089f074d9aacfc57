package example;

import java.io.File;
import java.net.URI;
import org.apache.catalina.startup.Tomcat;

/** Deploys the war, and prints its page. */
public class Server {
    public static void main(String[] args) throws Exception {
        Tomcat tomcat = new Tomcat();
        tomcat.setBaseDir("target/tomcat");
        tomcat.setPort(0);
        tomcat.getConnector().setProperty("address", "127.0.0.1");
        tomcat.setAddDefaultWebXmlToWebapp(false);
        tomcat.getHost().getAppBaseFile().mkdirs();
        tomcat.addWebapp("", new File("target/app.war").getAbsolutePath());
        tomcat.start();
        try {
            URI page = URI.create("http://127.0.0.1:" + tomcat.getConnector().getLocalPort() + "/page");
            page.toURL().openStream().transferTo(System.out);
        } finally {
            tomcat.stop();
            tomcat.destroy();
        }
    }
}
