import javax.servlet.http.HttpServletRequest;

class Wrapped {
    void raw(HttpServletRequest request, Db db) {
        db.raw("DELETE FROM orders WHERE id = " + request.getParameter("id"));
    }

    void quoted(HttpServletRequest request, Db db) {
        db.raw("DELETE FROM orders WHERE id = " + db.quoteSql(request.getParameter("id")));
    }
}
