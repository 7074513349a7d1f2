; Inno Setup's recipe: for one user, with no administrator. packing.py gives Version, Frozen and Icon.

#define Title "Ensemble Workbench"
#define Program "{app}\" + Title + ".exe"

[Setup]
; Never change AppId: an upgrade finds the earlier copy by it.
AppId=EnsembleWorkbench
AppName={#Title}
AppVersion={#Version}
PrivilegesRequired=lowest
DefaultDirName={autopf}\{#Title}
DisableProgramGroupPage=yes
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
MinVersion=10.0.17763
ChangesAssociations=yes
SetupIconFile={#Icon}
UninstallDisplayIcon={#Program}
SolidCompression=yes
WizardStyle=modern

[Tasks]
Name: "desktop"; Description: "{cm:CreateDesktopIcon}"; Flags: unchecked

[InstallDelete]
; An earlier version's libraries must not mix with these.
Type: filesandordirs; Name: "{app}\_internal"; Check: IsUpgrade

[Files]
Source: "{#Frozen}\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{autoprograms}\{#Title}"; Filename: "{#Program}"
Name: "{autodesktop}\{#Title}"; Filename: "{#Program}"; Tasks: desktop

[Registry]
Root: HKA; Subkey: "Software\Classes\EnsembleWorkbench.Project"; ValueType: string; ValueData: "{#Title} project"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\EnsembleWorkbench.Project\shell\open\command"; ValueType: string; ValueData: """{#Program}"" ""%1"""
Root: HKA; Subkey: "Software\Classes\EnsembleWorkbench.Model"; ValueType: string; ValueData: "{#Title} model"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\EnsembleWorkbench.Model\shell\open\command"; ValueType: string; ValueData: """{#Program}"" ""%1"""
Root: HKA; Subkey: "Software\Classes\EnsembleWorkbench.Table"; ValueType: string; ValueData: "Table"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\EnsembleWorkbench.Table\shell\open\command"; ValueType: string; ValueData: """{#Program}"" ""%1"""
Root: HKA; Subkey: "Software\Classes\.ewproject"; ValueType: string; ValueData: "EnsembleWorkbench.Project"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\.ewmodel"; ValueType: string; ValueData: "EnsembleWorkbench.Model"; Flags: uninsdeletekey
; Tables only gain an entry under "Open with": Weka and Excel keep what is theirs.
Root: HKA; Subkey: "Software\Classes\.arff\OpenWithProgids"; ValueType: string; ValueName: "EnsembleWorkbench.Table"; ValueData: ""; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\.csv\OpenWithProgids"; ValueType: string; ValueName: "EnsembleWorkbench.Table"; ValueData: ""; Flags: uninsdeletevalue

[Run]
Filename: "{#Program}"; Description: "{cm:LaunchProgram,{#Title}}"; Flags: nowait postinstall skipifsilent

[Code]
function IsUpgrade: Boolean;
begin
  Result := FileExists(ExpandConstant('{#Program}'));
end;
