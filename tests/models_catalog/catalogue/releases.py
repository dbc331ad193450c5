"""One tiny made-up release, in the layout of each generation of MovieLens."""

import shutil

CSV = {
    "movies.csv": (
        'movieId,title,genres\n1,"Harbour, The (1999)",Children|Sci-Fi|IMAX\n'
        '2,"""Zoë"": A Life (Vie, La) (2001)",Drama\n5,Unseen (1950),(no genres listed)\n'
    ),
    "ratings.csv": "userId,movieId,rating,timestamp\n7,2,3.0,9\n3,1,4.0,9\n7,1,5.0,9\n",
}
LINKS = {"links.csv": "movieId,imdbId,tmdbId\n1,0000011,21\n2,0000012,21\n5,0000015,\n"}
DAT = {
    "movies.dat": (
        "1::Harbour, The (1999)::Children's|Sci-Fi\n"
        '2::"Zoë": A Life (Vie, La) (2001)::Drama\n5::Unseen (1950)::(no genres listed)\n'
    ),
    "ratings.dat": "7::2::3::9\n3::1::4::9\n7::1::5::9\n",
}
U = {
    "u.item": "".join(
        f"{id}|{title}|01-Jan-1999||url|{'|'.join(str(int(at in flags)) for at in range(19))}\n"
        for id, title, flags in [
            (1, "Harbour, The (1999)", {4, 15}),
            (2, '"Zoë": A Life (Vie, La) (2001)', {8}),
            (5, "Unseen (1950)", {0}),
        ]
    ),
    "u.data": "7\t2\t3\t9\n3\t1\t4\t9\n7\t1\t5\t9\n",
}


def write_release(folder, files=CSV | LINKS, encoding="utf-8"):
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text, encoding)
    return str(folder)


def zip_release(folder, files=CSV | LINKS, encoding="utf-8"):
    write_release(folder, files, encoding)
    return shutil.make_archive(folder, "zip", folder.parent, folder.name)
