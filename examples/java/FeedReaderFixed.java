import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.w3c.dom.Document;
import org.w3c.dom.NodeList;
import org.xml.sax.SAXException;

/** Lists the titles in a news feed from another site. */
public final class FeedReaderFixed {
    public static List<String> titles(InputStream feed) throws IOException {
        Document document;
        try {
            DocumentBuilderFactory factory = DocumentBuilderFactory.newInstance();
            factory.setNamespaceAware(true);
            factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
            document = factory.newDocumentBuilder().parse(feed);
        } catch (ParserConfigurationException | SAXException e) {
            throw new IOException("Unreadable feed", e);
        }

        List<String> titles = new ArrayList<>();
        NodeList nodes = document.getElementsByTagNameNS("*", "title");
        for (int i = 0; i < nodes.getLength(); i++) {
            titles.add(nodes.item(i).getTextContent().trim());
        }
        return titles;
    }

    public static void main(String[] args) throws IOException {
        titles(System.in).forEach(System.out::println);
    }
}
