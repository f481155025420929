"""What the reader knows of LaTeX's commands and environments. A new package is a new row.

Signatures are those of `Cursor.arguments`.
"""

from texdeck.paper import VisualKind


def table(text: str) -> frozenset[str]:
    return frozenset(text.split())


def rows(**by_signature: str) -> dict[str, str]:
    """From `mo="a b"` to {"a": "mo", "b": "mo"}. `none` is the empty signature."""
    return {
        name: "" if signature == "none" else signature
        for signature, text in by_signature.items()
        for name in text.split()
    }


def pairs(text: str) -> dict[str, str]:
    """From "a=x b=y_z" to {"a": "x", "b": "y z"}."""
    split = (pair.partition("=") for pair in text.split())
    return {name: value.replace("_", " ") for name, _, value in split}


# Structure.
HEADINGS = {
    **dict.fromkeys(("chapter", "addchap"), 0),
    **dict.fromkeys(("section", "addsec", "bmsection"), 1),
    **dict.fromkeys(("subsection", "bmsubsection"), 2),
    "subsubsection": 3,
}
RUN_IN_HEADINGS = table("paragraph subparagraph minisec parttitle bmhead runinhead subruninhead")
# These head a section without taking its name.
NAMED_HEADINGS = pairs("""
    acknowledgments=Acknowledgments acknowledgements=Acknowledgements ack=Acknowledgments
    acknowledgment=Acknowledgment acknowledgement=Acknowledgement acks=Acknowledgments
    acknow=Acknowledgments introduction=Introduction conclusions=Conclusions matmethods=Methods
    methods=Methods remerciements=Remerciements
""")
APPENDIX_STARTS = table("""
    appendix appendices beginsupplement supplementarysection subappendices suppinfo
""")
ABSTRACTS = table("abstract Abstract ABSTRACT sciabstract resume abstracts abstractpage summary")
PROOFS = table("proof IEEEproof pf pot preuve demo demonstration beweis Proof prf")
LISTS = {
    **dict.fromkeys(table("enumerate compactenum asparaenum romanlist steps"), True),
    **dict.fromkeys(table("itemize compactitem asparaitem description compactdesc list"), False),
    **dict.fromkeys(table("itemlist trivlist labeling dinglist outline tasks"), False),
}
INLINE_LISTS = table("itemize* enumerate* description* inparaenum inparaitem inparadesc")
TITLE_PAGES = table("titlepage titlingpage")
# Environments whose content is no part of the paper's text.
SKIPPED_ENVIRONMENTS = table("""
    keywords keyword IEEEkeywords IEEEbiography IEEEbiographynophoto biography MSCcodes AMS MSC
    classcode pacs PACS JEL graphicalabstract highlights tocentry dedication acronym nomenclature
    theglossary theindex tablenotes lrbox contributions credits coverletter epigraphs savequote
    motscles keypoints abbreviations fmtext references mcitethebibliography biblist bibdiv
    thebibliography altabstract affiliations
""")
# The arguments of environments that only lay their content out.
ENVIRONMENT_ARGUMENTS = rows(
    m="spacing otherlanguage otherlanguage* addmargin* hyphenrules dinglist labeling CJK",
    mo="multicols multicols*",
    mm="adjustwidth adjustwidth* list changemargin CJK*",
    om="addmargin adjustbox varwidth boxedminipage",
    ooom="minipage subfigure subtable subcaptionblock",
    omom="wrapfigure wraptable",
    oo="SCfigure SCtable",
)

NUMBERING_COMMANDS = table("setcounter addtocounter numberwithin counterwithin counterwithout")

# Visuals.
FLOATS = {
    **dict.fromkeys(
        table("""figure wrapfigure sidewaysfigure SCfigure marginfigure teaserfigure scheme chart
        figwindow floatingfigure figurehere"""),
        VisualKind.FIGURE,
    ),
    **dict.fromkeys(
        table("""table wraptable sidewaystable SCtable margintable longtable deluxetable
        xltabular longtblr longtabu planotable tablehere specialtable"""),
        VisualKind.TABLE,
    ),
    **dict.fromkeys(
        table("algorithm algorithm2e procedure function pseudofloat algorithme protocol"),
        VisualKind.ALGORITHM,
    ),
    **dict.fromkeys(table("listing program codelisting"), VisualKind.LISTING),
}
PICTURES = table("""
    tikzpicture pgfpicture picture pspicture circuitikz tikzcd forest quantikz overpic axis xy
    fmffile feynman tikztimingtable bytefield sequencediagram dependency ganttchart
""")
TABULARS = table("""
    tabular tabularx tabulary tabu tblr NiceTabular supertabular xtabular longtable xltabular
    longtblr longtabu
""")
ALGORITHMS = table("algorithmic pseudo pseudocode codebox")
FORMULAS = table("""
    equation align gather multline eqnarray displaymath alignat flalign xalignat IEEEeqnarray
    dmath dgroup empheq mathpar prooftree numcases subnumcases
""")
ONE_NUMBER_FORMULAS = table("equation multline dmath")
UNNUMBERED_FORMULAS = table("displaymath mathpar prooftree")
VERBATIM_ENVIRONMENTS = table("""
    verbatim verbatim* Verbatim Verbatim* BVerbatim LVerbatim lstlisting minted spverbatim
    boxedverbatim alltt verbatimtab Sinput Soutput
""")
IGNORED_RAW = table("""
    comment CCSXML filecontents filecontents* luacode luacode* pycode sagesilent asy asydef
    Highlighting
""")
IMAGE_COMMANDS = table("includegraphics includesvg epsfig psfig epsfbox epsffile plotone plottwo")
THEOREMS = pairs("""
    theorem=Theorem thm=Theorem lemma=Lemma lem=Lemma corollary=Corollary cor=Corollary
    proposition=Proposition prop=Proposition definition=Definition defn=Definition dfn=Definition
    example=Example remark=Remark rem=Remark rmk=Remark conjecture=Conjecture claim=Claim
    assumption=Assumption observation=Observation hypothesis=Hypothesis problem=Problem fact=Fact
    property=Property question=Question exercise=Exercise axiom=Axiom condition=Condition
    theoreme=Théorème lemme=Lemme corollaire=Corollaire remarque=Remarque exemple=Exemple
    Theorem=Theorem Lemma=Lemma Corollary=Corollary Proposition=Proposition Definition=Definition
    Example=Example Remark=Remark
""")

# Classes whose theorems share one counter, and what it counts within.
SHARED_THEOREM_COUNTERS = pairs("siam=section acmart=section lipics= oasics=")

# Text.
STYLES = {
    **{name: name for name in table("emph textit textbf texttt textsc textsf textsl underline")},
    **pairs("bsc=textsc noun=textsc uline=underline ul=underline alert=emph"),
}
STYLE_SWITCHES = pairs("""
    em=emph it=textit itshape=textit sl=textsl slshape=textsl bf=textbf bfseries=textbf tt=texttt
    ttfamily=texttt sc=textsc scshape=textsc sf=textsf sffamily=textsf rm= rmfamily= normalfont=
    upshape= mdseries=
""")
# Drafting notes and deleted text.
NOTES = rows(
    om="""todo TODO Todo ToDo fixme FIXME fxnote fxwarning fxerror fxfatal missingfigure deleted
    comment pdfcomment marginpar ignore""",
    m="sout st xout DIFdel DIFdelFL",
)
# These print nothing that belongs to a sentence, and their arguments go with them.
DROPPED = NOTES | rows(
    om="""footnote footnotetext endnote tablefootnote thanks index nomenclature Description glsadd
    ccsdesc sidenote tnotetext fntext cortext authornote titlenote tnote""",
    omo="marginnote",
    o="""
    lipsum blindtext Blindtext kant footnotemark authornotemark printbibliography printglossary
    printnomenclature printacronyms
    """,
    sm="vspace enlargethispage",
    m="""
    pagestyle thispagestyle pagenumbering bibliographystyle hypersetup markright nocite keywords
    keyword kwd pacs PACS MSC JEL jel date journal preprint received revised accepted published
    dedicatory titlerunning authorrunning shorttitle shortauthors runningtitle runtitle runauthor
    runningauthor runninghead icmltitlerunning icmlkeywords IEEEpubid IEEEmembership
    IEEEspecialpapernotice IEEEcompsocitemizethanks orcid orcidID orcidlink corref tnoteref fnref
    thanksref refaddr support tablenote arabic value homepage urladdr curraddr altaffilmark inst
    IEEEauthorrefmark selectlanguage linespread setstretch hyphenation typeout message phantom
    vphantom hphantom addvspace needspace Needspace stepcounter refstepcounter graphicspath
    tablecomments tablerefs tablefoot facilities software editor submitto ams offprints
    correspondingauthor corresp correspondence funding printAffiliationsAndNotice chaptermark
    sectionmark urlstyle tikzsetnextfilename linelabel pubyear pagerange volume copyrightyear
    copyrightstatement authorcontributions dataavailability conflictsofinterest competinginterests
    codeavailability authorcontribution dates significancestatement authordeclaration equalauthors
    usebox theoremstyle pagecolor
    """,
    mm="""markboth setlength addtolength settowidth epigraph icmlcorrespondingauthor icmlsetsymbol
    tablenotetext fontsize ShortHeadings headers sbox addtocontents""",
    omm="pdfbookmark rule",
    mmm="addcontentsline",
    som="captionsetup subjclass altaffiliation",
    oom="ead",
    mo="setlist",
)
# These only change how what follows looks. The signature covers the arguments that are not text.
LAYOUT = rows(
    none="""
    noindent indent centering raggedright raggedleft raggedbottom flushbottom sloppy fussy relax
    protect leavevmode unskip ignorespaces ignorespacesafterend nobreak allowbreak null strut tiny
    scriptsize footnotesize small normalsize large Large LARGE huge Huge selectfont boldmath
    unboldmath normalcolor smallskip medskip bigskip vfill newpage clearpage cleardoublepage eject
    maketitle tableofcontents listoffigures listoftables listofalgorithms printindex makeindex
    frontmatter mainmatter onecolumn onecolumngrid twocolumngrid FloatBarrier balance phantomsection
    begingroup endgroup bgroup egroup makeatletter makeatother qed qedhere qedsymbol hline
    linenumbers nolinenumbers doublespacing singlespacing onehalfspacing frenchspacing justifying
    IEEEpeerreviewmaketitle IEEEdisplaynontitleabstractindextext IEEEpubidadjcol mbox hbox vbox text
    textrm textup textmd textnormal fbox centerline hl DIFadd DIFaddFL DIFaddbegin DIFaddend
    DIFdelbegin DIFdelend DIFaddbeginFL DIFaddendFL DIFdelbeginFL DIFdelendFL NoCaseChange today
    fnmsep newblock showacknow showmatmethods glsresetall acresetall printglossaries hrule dropcap
    allowdisplaybreaks global long outer protected noexpand expandafter displaystyle minitoc toprule
    midrule bottomrule IEEEraisesectionheading IEEEtitleabstractindextext smash nopagebreak
    IEEEcompsoctitleabstractindextext listoftodos appendixpage addappheadtotoc bibfnamefont - / @ !
    bibnamefont citenamefont BibitemOpen fnm sur snm fnms inits orgname orgdiv institution cprotect
    string rlap llap clap mathclap mathrlap mathllap the number department surname firstname
    lastname nobreakdash hrulefill dotfill samepage lowercase
    """,
    o="textls pagebreak linebreak nolinebreak added highlight shortstack endfirsthead",
    oo="makebox framebox",
    om="textcolor color colorbox foreignlanguage",
    m="href hypertarget hyperlink bibinfo bibfield natexlab BibitemShut fontfamily relscale",
    mo="scalebox",
    moo="raisebox",
    mm="fcolorbox resizebox",
    ooom="parbox",
)
SPACES = table("""
    quad qquad enspace enskip thinspace space hfill hfil nobreakspace newline break cr , ; : >
    tabularnewline titlebreak par sep and And AND
""") | {" "}
# TeX's own commands that take a length or a number without braces.
TAKES_LENGTH = table("""
    vskip hskip kern penalty looseness parskip parindent itemsep baselineskip tabcolsep leftskip
    rightskip hangindent hangafter tolerance emergencystretch interlinepenalty clubpenalty hsize
    widowpenalty arraycolsep abovedisplayskip belowdisplayskip topsep parsep spacefactor epsfxsize
    epsfysize unitlength fontdimen font
""")

# Citations: whether they act as a noun. `cite` is judged by its sentence.
CITATIONS = {
    **dict.fromkeys(
        table("""cite Cite citep Citep parencite Parencite autocite Autocite footcite smartcite
        supercite cites parencites autocites citeyearpar shortcite footfullcite upcite"""),
        False,
    ),
    **dict.fromkeys(
        table("""citet Citet textcite Textcite textcites citealt Citealt citealp citeauthor
        Citeauthor citeyear citeA citeN citeNP citeasnoun newcite namecite onlinecite citenum
        citetalias citepalias fullcite citetitle ocite"""),
        True,
    ),
}
# References: whether they print the noun of their target.
REFERENCES = {
    **dict.fromkeys(table("ref eqref pageref subref vref refeq labelcref cpageref"), False),
    **dict.fromkeys(
        table("cref Cref autoref Autoref Vref crefrange Crefrange nameref prettyref fref Fref"),
        True,
    ),
}

# The title block.
TITLES = table("title Title TITLE icmltitle articletitle aistatstitle mlsystitle titre titulo")
AUTHORS = table("""
    author Author authors AUTHOR name icmlauthor aistatsauthor mlsysauthor auteur twoauthors autor
    AUTHORS authorsnames ARTICLEAUTHORS
""")
INSTITUTES = table("""
    affiliation affil address institute institution icmlaffiliation altaffiltext AFF university
    aistatsaddress mlsysaffiliation affiliations school authorsaffiliations
""")
FRONT_MATTER = TITLES | AUTHORS | INSTITUTES | {"subtitle", "email", "abstract", "ABSTRACT"}

# The reader keeps its own meaning for these, however the paper restyles them.
PROTECTED = (
    table("""
    title author maketitle abstract appendix label caption footnote thanks item emph textbf textit
    texttt url href input include includegraphics begin end par bibitem bibliography and chapter
    paragraph subparagraph newcommand def tableofcontents xspace ensuremath usepackage cite citep
    citet ref eqref cref Cref autoref endinput small footnotesize normalsize large Large proof
    cprotect
    """)
    | HEADINGS.keys()
    | {"\\", " "}
)
